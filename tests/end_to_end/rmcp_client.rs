use rmcp::model::CallToolRequestParams;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{Peer, RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::support::*;

async fn list_and_call(client: &Peer<RoleClient>) {
    let tools = client.list_all_tools().await.unwrap();
    let names: Vec<&str> = tools.iter().map(|tool| &*tool.name).collect();
    assert_eq!(
        names,
        [
            "intersect_ray_mesh",
            "cast_rays_at_mesh",
            "locate_points",
            "inspect_mesh",
            "closest_points",
            "measure_clearance",
            "find_thin_walls",
            "find_holes",
            "find_overhangs",
            "section_mesh",
            "check_motion",
            "compare_meshes",
            "draw_mesh"
        ]
    );

    let call = |arguments: Value| {
        client.call_tool(
            CallToolRequestParams::new("intersect_ray_mesh")
                .with_arguments(arguments.as_object().unwrap().clone()),
        )
    };
    let result = call(stacked_triangles(1)).await.unwrap().structured_content.unwrap();
    assert_has(
        &result,
        json!({"hit_count": 1, "nearest_hit": {"t": "1", "barycentric": ["1/2", "1/4", "1/4"]}}),
    );
    assert_eq!(call(json!({})).await.unwrap().is_error, Some(true));
}

#[tokio::test]
async fn rmcp_works_over_http() {
    let server = Server::start("ray-mesh");
    let client =
        ().serve(StreamableHttpClientTransport::from_uri(format!("http://{}/mcp", server.address)))
            .await
            .unwrap();
    list_and_call(&client).await;
    client.cancel().await.unwrap();
}

#[tokio::test]
async fn rmcp_works_over_stdio() {
    let mut command = tokio::process::Command::from(command("ray-mesh"));
    command.arg("stdio");
    let (transport, _) =
        TokioChildProcess::builder(command).stderr(std::process::Stdio::null()).spawn().unwrap();
    let client = ().serve(transport).await.unwrap();
    list_and_call(&client).await;
    client.cancel().await.unwrap();
}
