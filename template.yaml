AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Exact ray, mesh and tetrahedron tools, over JSON and MCP

Parameters:
  AuthType:
    Description: NONE lets anyone call. AWS_IAM closes the function URLs and the API alike.
    Type: String
    AllowedValues: [NONE, AWS_IAM]
  FunctionUrls:
    Description: Set it to false in a region that has no function URLs, or to serve through the throttled API alone.
    Type: String
    AllowedValues: ["true", "false"]
    Default: "true"
  Defaults:
    Description: readable suits an agent, with short decimals for files and a refusal for a misspelt key.
    Type: String
    AllowedValues: [exact, readable]
    Default: exact
  Architecture:
    Description: Must match the build. For arm64, first run sam build --parameter-overrides Architecture=arm64.
    Type: String
    AllowedValues: [x86_64, arm64]
    Default: x86_64
  MemorySize:
    Description: Megabytes for each function. 1769 is one full CPU. More adds CPUs for large calls, and room for meshes.
    Type: Number
    MinValue: 512
    MaxValue: 10240
    Default: 1769
  TimeLimitMs:
    Description: Milliseconds after which a call stops itself.
    Type: Number
    MinValue: 1
    MaxValue: 28000
    Default: 10000
  MaxResultBytes:
    Description: The largest result. On an open endpoint, this caps what one request can cost in data transfer.
    Type: Number
    MinValue: 1024
    MaxValue: 6291456
    Default: 6291456
  MeshBucket:
    Description: An S3 bucket in this region whose meshes callers may name by path. Leave it empty for none.
    Type: String
    AllowedPattern: ^([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])?$
    Default: ""
  MeshPrefix:
    Description: The folder in that bucket, with its last slash, like parts/. Leave it empty for the whole bucket.
    Type: String
    AllowedPattern: ^([A-Za-z0-9_][A-Za-z0-9_.=-]*/)*$
    Default: ""
  MeshKmsKeyArn:
    Description: The customer managed KMS key that the meshes are encrypted under. Leave it empty for none.
    Type: String
    AllowedPattern: ^(arn:[a-z-]+:kms:[a-z0-9-]+:[0-9]{12}:key/[A-Za-z0-9-]+)?$
    Default: ""
  UseFipsEndpoint:
    Description: Whether to read the bucket through the FIPS endpoint of S3.
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
  MeshesArePublic:
    Description: Any caller can learn a mesh's shape. So with AuthType NONE, a bucket needs this to be true.
    Type: String
    AllowedValues: ["true", "false"]
    Default: "false"
  AllowedOrigins:
    Description: Other sites whose pages may call, like https://app.example, with commas between, or *.
    Type: String
    Default: ""
  ReservedConcurrency:
    Description: The most calls that each function runs at once, or -1 for no cap. New accounts have none to reserve.
    Type: Number
    MinValue: -1
    Default: -1
  ApiRateLimit:
    Description: Requests per second on each route of the API. It does not cover the function URLs.
    Type: Number
    MinValue: 1
    Default: 20
  ApiBurstLimit:
    Description: Requests in one burst on each route of the API.
    Type: Number
    MinValue: 1
    Default: 40
  LogRetentionDays:
    Description: Days to keep the logs, which hold no arguments or results.
    Type: Number
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 180, 365]
    Default: 14

Rules:
  AnOpenEndpointReadsOnlyPublicMeshes:
    RuleCondition: !Not [!Equals [!Ref MeshBucket, ""]]
    Assertions:
      - Assert: !Or [!Equals [!Ref AuthType, AWS_IAM], !Equals [!Ref MeshesArePublic, "true"]]
        AssertDescription: Anyone could read the meshes in MeshBucket. Set AuthType to AWS_IAM, or MeshesArePublic to true.

Conditions:
  HasNoBucket: !Equals [!Ref MeshBucket, ""]
  HasNoKmsKey: !Equals [!Ref MeshKmsKeyArn, ""]
  HasUrls: !Equals [!Ref FunctionUrls, "true"]
  HasOpenUrls: !And [!Equals [!Ref FunctionUrls, "true"], !Equals [!Ref AuthType, NONE]]
  IsUncapped: !Equals [!Ref ReservedConcurrency, "-1"]

Globals:
  Function:
    Handler: bootstrap
    Runtime: provided.al2023
    Architectures: [!Ref Architecture]
    MemorySize: !Ref MemorySize
    # The HTTP API gives up at 30 seconds.
    Timeout: 29
    ReservedConcurrentExecutions: !If [IsUncapped, !Ref "AWS::NoValue", !Ref ReservedConcurrency]
    Environment:
      Variables:
        # The handler answers CORS. Setting it on the URLs or the API as well would double the headers.
        ALLOWED_ORIGINS: !Ref AllowedOrigins
        DEFAULTS: !Ref Defaults
        AWS_USE_FIPS_ENDPOINT: !Ref UseFipsEndpoint
        TIME_LIMIT_MS: !Ref TimeLimitMs
        MAX_RESULT_BYTES: !Ref MaxResultBytes
        MESH_ROOTS: !If [HasNoBucket, "", !Sub "s3://${MeshBucket}/${MeshPrefix}"]

Resources:
  LoggingRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: lambda.amazonaws.com}
            Action: sts:AssumeRole
      Policies:
        - PolicyName: write-own-logs-and-read-meshes
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
                Resource: [!GetAtt RayBoxLogs.Arn, !GetAtt RayMeshLogs.Arn, !GetAtt TetrahedronLogs.Arn]
              - !If
                - HasNoBucket
                - !Ref AWS::NoValue
                - Effect: Allow
                  Action: s3:GetObject
                  Resource: !Sub arn:${AWS::Partition}:s3:::${MeshBucket}/${MeshPrefix}*
              - !If
                - HasNoKmsKey
                - !Ref AWS::NoValue
                - Effect: Allow
                  Action: kms:Decrypt
                  Resource: !Ref MeshKmsKeyArn
                  Condition: {StringLike: {"kms:ViaService": !Sub "s3.${AWS::Region}.*"}}

  # Plain API Gateway resources, as SAM's own HttpApi cannot take its authorizer from a parameter.
  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP
  ApiStage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref ApiRateLimit
        ThrottlingBurstLimit: !Ref ApiBurstLimit

  RayBoxFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: ray-box}
    Properties:
      Description: Where rays meet boxes
      # The whole workspace, so that a cached build notices a change in core/.
      CodeUri: .
      Role: !GetAtt LoggingRole.Arn
      LoggingConfig: {LogGroup: !Ref RayBoxLogs}
  RayBoxFunctionUrl:
    Type: AWS::Lambda::Url
    Condition: HasUrls
    Properties:
      TargetFunctionArn: !Ref RayBoxFunction
      AuthType: !Ref AuthType
  RayBoxLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
  # An open URL needs both of these.
  RayBoxPublicUrlPermission:
    Type: AWS::Lambda::Permission
    Condition: HasOpenUrls
    Properties:
      FunctionName: !Ref RayBoxFunction
      Action: lambda:InvokeFunctionUrl
      Principal: "*"
      FunctionUrlAuthType: NONE
  RayBoxPublicInvokePermission:
    Type: AWS::Lambda::Permission
    Condition: HasOpenUrls
    Properties:
      FunctionName: !Ref RayBoxFunction
      Action: lambda:InvokeFunction
      Principal: "*"
      InvokedViaFunctionUrl: true
  RayBoxApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref RayBoxFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*
  RayBoxIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt RayBoxFunction.Arn
      PayloadFormatVersion: "2.0"
  RayBoxPageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /ray-box
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${RayBoxIntegration}
  RayBoxRoutes:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /ray-box/{proxy+}
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${RayBoxIntegration}
  RayBoxSitePageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /sites/agent-ray-box
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${RayBoxIntegration}
  RayBoxSiteRoutes:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /sites/agent-ray-box/{proxy+}
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${RayBoxIntegration}

  RayMeshFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: ray-mesh}
    Properties:
      Description: Where rays meet triangle meshes
      CodeUri: .
      Role: !GetAtt LoggingRole.Arn
      LoggingConfig: {LogGroup: !Ref RayMeshLogs}
  RayMeshFunctionUrl:
    Type: AWS::Lambda::Url
    Condition: HasUrls
    Properties:
      TargetFunctionArn: !Ref RayMeshFunction
      AuthType: !Ref AuthType
  RayMeshLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
  RayMeshPublicUrlPermission:
    Type: AWS::Lambda::Permission
    Condition: HasOpenUrls
    Properties:
      FunctionName: !Ref RayMeshFunction
      Action: lambda:InvokeFunctionUrl
      Principal: "*"
      FunctionUrlAuthType: NONE
  RayMeshPublicInvokePermission:
    Type: AWS::Lambda::Permission
    Condition: HasOpenUrls
    Properties:
      FunctionName: !Ref RayMeshFunction
      Action: lambda:InvokeFunction
      Principal: "*"
      InvokedViaFunctionUrl: true
  RayMeshApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref RayMeshFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*
  RayMeshIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt RayMeshFunction.Arn
      PayloadFormatVersion: "2.0"
  RayMeshPageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /ray-mesh
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${RayMeshIntegration}
  RayMeshRoutes:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /ray-mesh/{proxy+}
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${RayMeshIntegration}
  RayMeshSitePageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /sites/agent-ray-mesh
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${RayMeshIntegration}
  RayMeshSiteRoutes:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /sites/agent-ray-mesh/{proxy+}
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${RayMeshIntegration}

  TetrahedronFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: rust-cargolambda
      BuildProperties: {Binary: tetrahedron}
    Properties:
      Description: What tetrahedra and solids measure
      CodeUri: .
      Role: !GetAtt LoggingRole.Arn
      LoggingConfig: {LogGroup: !Ref TetrahedronLogs}
  TetrahedronFunctionUrl:
    Type: AWS::Lambda::Url
    Condition: HasUrls
    Properties:
      TargetFunctionArn: !Ref TetrahedronFunction
      AuthType: !Ref AuthType
  TetrahedronLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays
  TetrahedronPublicUrlPermission:
    Type: AWS::Lambda::Permission
    Condition: HasOpenUrls
    Properties:
      FunctionName: !Ref TetrahedronFunction
      Action: lambda:InvokeFunctionUrl
      Principal: "*"
      FunctionUrlAuthType: NONE
  TetrahedronPublicInvokePermission:
    Type: AWS::Lambda::Permission
    Condition: HasOpenUrls
    Properties:
      FunctionName: !Ref TetrahedronFunction
      Action: lambda:InvokeFunction
      Principal: "*"
      InvokedViaFunctionUrl: true
  TetrahedronApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref TetrahedronFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*
  TetrahedronIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !GetAtt TetrahedronFunction.Arn
      PayloadFormatVersion: "2.0"
  TetrahedronPageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /tetrahedron
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${TetrahedronIntegration}
  TetrahedronRoutes:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /tetrahedron/{proxy+}
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${TetrahedronIntegration}
  TetrahedronSitePageRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /sites/agent-tetrahedron
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${TetrahedronIntegration}
  TetrahedronSiteRoutes:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /sites/agent-tetrahedron/{proxy+}
      AuthorizationType: !Ref AuthType
      Target: !Sub integrations/${TetrahedronIntegration}

Outputs:
  ApiUrl:
    Description: The throttled API. Add /ray-box, /ray-mesh or /tetrahedron for a page, and then /call or /mcp.
    Value: !GetAtt Api.ApiEndpoint
  RayBoxPageUrl:
    Condition: HasUrls
    Value: !GetAtt RayBoxFunctionUrl.FunctionUrl
  RayBoxCallUrl:
    Condition: HasUrls
    Value: !Sub ${RayBoxFunctionUrl.FunctionUrl}call
  RayBoxMcpUrl:
    Condition: HasUrls
    Value: !Sub ${RayBoxFunctionUrl.FunctionUrl}mcp
  RayMeshPageUrl:
    Condition: HasUrls
    Value: !GetAtt RayMeshFunctionUrl.FunctionUrl
  RayMeshCallUrl:
    Condition: HasUrls
    Value: !Sub ${RayMeshFunctionUrl.FunctionUrl}call
  RayMeshMcpUrl:
    Condition: HasUrls
    Value: !Sub ${RayMeshFunctionUrl.FunctionUrl}mcp
  TetrahedronPageUrl:
    Condition: HasUrls
    Value: !GetAtt TetrahedronFunctionUrl.FunctionUrl
  TetrahedronCallUrl:
    Condition: HasUrls
    Value: !Sub ${TetrahedronFunctionUrl.FunctionUrl}call
  TetrahedronMcpUrl:
    Condition: HasUrls
    Value: !Sub ${TetrahedronFunctionUrl.FunctionUrl}mcp
