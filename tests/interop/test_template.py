"""What template.yaml deploys, found by expanding it as CloudFormation would, without AWS."""

import logging
import re
import unittest

from harness import FUNCTIONS, ROOT, run
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse

# It warns of metrics that it has not sent, and none should be.
logging.getLogger("samtranslator").setLevel(logging.ERROR)


class Stack:
    def __init__(self, **chosen):
        # Packaging would have uploaded the code.
        template = yaml_parse((ROOT / "template.yaml").read_text().replace("CodeUri: .", "CodeUri: s3://bucket/code"))
        self.defaults = {name: str(it["Default"]) for name, it in template["Parameters"].items() if "Default" in it}
        self.parameters = self.defaults | {"AuthType": "NONE"} | chosen
        self.template = Translator({}, Parser()).translate(template, self.parameters)

    def holds(self, condition):
        return self.resolve(self.template["Conditions"][condition])

    def passes_its_rules(self):
        rules = [rule for rule in self.template["Rules"].values() if self.resolve(rule["RuleCondition"])]
        return all(self.resolve(it["Assert"]) for rule in rules for it in rule["Assertions"])

    def resolve(self, value):
        match value:
            case {"Ref": name} if name in self.parameters:
                return self.parameters[name]
            case {"Fn::If": [condition, then, otherwise]}:
                return self.resolve(then if self.holds(condition) else otherwise)
            case {"Fn::Equals": [left, right]}:
                return self.resolve(left) == self.resolve(right)
            case {"Fn::Not": [condition]}:
                return not self.resolve(condition)
            case {"Fn::Or": conditions}:
                return any(map(self.resolve, conditions))
            case {"Fn::And": conditions}:
                return all(map(self.resolve, conditions))
            case {"Fn::Sub": str(text)}:
                return {"Fn::Sub": re.sub(r"\$\{(\w+)\}", lambda it: self.parameters.get(it[1], it[0]), text)}
            case dict():
                return {key: self.resolve(item) for key, item in value.items()}
            case list():
                return [item for item in map(self.resolve, value) if item != {"Ref": "AWS::NoValue"}]
        return value

    def all(self, kind):
        """The properties of each resource of that kind that would be created, by name."""
        return {
            name: self.resolve(resource["Properties"])
            for name, resource in self.template["Resources"].items()
            if resource["Type"] == f"AWS::{kind}" and ("Condition" not in resource or self.holds(resource["Condition"]))
        }

    def settings(self, name):
        return [it["Environment"]["Variables"][name] for it in self.all("Lambda::Function").values()]

    def grants(self, function):
        """Who may do what to a function, and through what."""
        return {
            (it["Principal"], it["Action"], it.get("FunctionUrlAuthType"), it.get("InvokedViaFunctionUrl"))
            for it in self.all("Lambda::Permission").values()
            if it["FunctionName"] == {"Ref": function}
        }


BY_THE_API = {("apigateway.amazonaws.com", "lambda:InvokeFunction", None, None)}
BY_ANYONE = {("*", "lambda:InvokeFunctionUrl", "NONE", None), ("*", "lambda:InvokeFunction", None, True)}


class Template(unittest.TestCase):
    def assert_access(self, stack, auth, grants):
        self.assertEqual([url["AuthType"] for url in stack.all("Lambda::Url").values()], [auth] * 3)
        self.assertEqual([it["AuthorizationType"] for it in stack.all("ApiGatewayV2::Route").values()], [auth] * 12)
        self.assertEqual([stack.grants(function) for function in stack.all("Lambda::Function")], [grants] * 3)
        self.assertEqual(len(stack.all("Lambda::Permission")), 3 * len(grants))
        for permission in stack.all("Lambda::Permission").values():
            self.assertTrue(permission["Principal"] == "*" or "${Api}" in permission["SourceArn"]["Fn::Sub"])

    def test_it_is_open_by_default(self):
        self.assertNotIn("AuthType", Stack().defaults)
        self.assert_access(Stack(), "NONE", BY_THE_API | BY_ANYONE)

    def test_iam_closes_the_urls_and_the_routes(self):
        self.assert_access(Stack(AuthType="AWS_IAM"), "AWS_IAM", BY_THE_API)

    def test_the_urls_can_be_left_out_with_all_that_names_them(self):
        stack = Stack(FunctionUrls="false")
        self.assertEqual(stack.all("Lambda::Url"), {})
        self.assertEqual([stack.grants(function) for function in stack.all("Lambda::Function")], [BY_THE_API] * 3)
        self.assertEqual([name for name, it in stack.template["Outputs"].items() if "Condition" not in it], ["ApiUrl"])

    def test_a_kms_key_may_be_used_only_to_decrypt_through_s3(self):
        [role] = Stack(MeshBucket="parts", MeshKmsKeyArn="key").all("IAM::Role").values()
        statement = role["Policies"][0]["PolicyDocument"]["Statement"][2]
        self.assertEqual((statement["Action"], statement["Resource"]), ("kms:Decrypt", "key"))
        self.assertIn("kms:ViaService", statement["Condition"]["StringLike"])

    def test_each_route_leads_to_the_binary_that_it_names(self):
        stack, binaries = Stack(), {}
        for route in stack.all("ApiGatewayV2::Route").values():
            integration = route["Target"]["Fn::Sub"].removeprefix("integrations/${").removesuffix("}")
            function = stack.all("ApiGatewayV2::Integration")[integration]["IntegrationUri"]["Fn::GetAtt"][0]
            binaries[route["RouteKey"]] = stack.template["Resources"][function]["Metadata"]["BuildProperties"]["Binary"]
        shapes = ["ANY /%s", "ANY /%s/{proxy+}", "ANY /sites/agent-%s", "ANY /sites/agent-%s/{proxy+}"]
        self.assertEqual(binaries, {shape % function: function for shape in shapes for function in FUNCTIONS})

    def test_the_functions_may_only_write_their_logs(self):
        stack = Stack()
        [role] = stack.all("IAM::Role").values()
        [[statement]] = [policy["PolicyDocument"]["Statement"] for policy in role["Policies"]]
        groups = stack.all("Logs::LogGroup")
        self.assertNotIn("ManagedPolicyArns", role)
        self.assertEqual(statement["Action"], ["logs:CreateLogStream", "logs:PutLogEvents"])
        self.assertEqual(statement["Resource"], [{"Fn::GetAtt": [group, "Arn"]} for group in groups])
        self.assertEqual([group["RetentionInDays"] for group in groups.values()], ["14"] * 3)
        used = [it["LoggingConfig"]["LogGroup"]["Ref"] for it in stack.all("Lambda::Function").values()]
        self.assertCountEqual(used, groups)

    def test_a_bucket_may_be_read_under_its_prefix_and_no_more(self):
        stack = Stack(MeshBucket="parts", MeshPrefix="lib/")
        [role] = stack.all("IAM::Role").values()
        [[_, statement]] = [policy["PolicyDocument"]["Statement"] for policy in role["Policies"]]
        objects = {"Fn::Sub": "arn:${AWS::Partition}:s3:::parts/lib/*"}
        self.assertEqual(statement, {"Effect": "Allow", "Action": "s3:GetObject", "Resource": objects})
        self.assertEqual(stack.settings("MESH_ROOTS"), [{"Fn::Sub": "s3://parts/lib/"}] * 3)
        self.assertEqual(Stack().settings("MESH_ROOTS"), [""] * 3)
        pattern = stack.template["Parameters"]["MeshPrefix"]["AllowedPattern"]
        self.assertFalse(any(re.fullmatch(pattern, prefix) for prefix in ["lib", "*/", "../", "a,b/"]))

    def test_an_open_endpoint_refuses_a_bucket_unless_it_is_public(self):
        self.assertFalse(Stack(MeshBucket="parts").passes_its_rules())
        for chosen in [{"MeshBucket": ""}, {"MeshesArePublic": "true"}, {"AuthType": "AWS_IAM"}]:
            self.assertTrue(Stack(**{"MeshBucket": "parts"} | chosen).passes_its_rules())

    def test_the_result_limit_reaches_every_function(self):
        self.assertEqual(Stack(MaxResultBytes="50000").settings("MAX_RESULT_BYTES"), ["50000"] * 3)

    def test_concurrency_is_reserved_only_on_request(self):
        for chosen, want in [({}, {"Ref": "AWS::NoValue"}), ({"ReservedConcurrency": "2"}, "2")]:
            functions = Stack(**chosen).all("Lambda::Function").values()
            self.assertEqual([function["ReservedConcurrentExecutions"] for function in functions], [want] * 3)

    def test_the_api_is_throttled_and_leaves_cors_to_the_handler(self):
        stack = Stack(AllowedOrigins="*")
        [stage] = stack.all("ApiGatewayV2::Stage").values()
        self.assertEqual(stage["DefaultRouteSettings"], {"ThrottlingRateLimit": "20", "ThrottlingBurstLimit": "40"})
        self.assertNotIn("Cors", str([stack.all("Lambda::Url"), stack.all("ApiGatewayV2::Api")]))

    def test_sam_lints_it_clean(self):
        self.assertIn("is a valid SAM Template", run("sam", "validate", "--lint"))
