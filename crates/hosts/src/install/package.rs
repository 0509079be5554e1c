//! The packages that a host installs by itself. They hold what `install` would write.

use std::fs;

use serde_json::{Value, json};

use super::site::Site;
use crate::host::Host;
use crate::host::setup::{Content, Package, Setting};
use crate::instructions::SKILL;
use crate::program::NAME;

/// Tells a package's hook from its twin in the settings.
const PLUGIN_FLAG: &str = "--plugin";

/// The path and the text of each file of every host's package.
pub fn packages() -> Vec<(String, String)> {
    let of_host = |host: Host| Some(files(host, host.adapter().package.as_ref()?));
    Host::ALL.into_iter().filter_map(of_host).flatten().collect()
}

fn files(
    host: Host,
    Package { folder, content, manifests, .. }: &Package,
) -> Vec<(String, String)> {
    let parse =
        |json: &str| -> Value { serde_json::from_str(json).expect("our settings are JSON") };
    let command = format!("{NAME} hook {host}");
    let (mut hooks, mut servers) = (json!({}), json!({}));
    for part in host.adapter().project.parts {
        let Content::Json(settings) = part.content else { continue };
        for setting in settings {
            match *setting {
                Setting::Hook { event, json } => {
                    hooks[event] = json!([parse(
                        &json.replace(&command, &format!("{command} {PLUGIN_FLAG}"))
                    )]);
                }
                Setting::Server { json } => servers[NAME] = parse(json),
                Setting::Version => {}
            }
        }
    }
    let manifests =
        manifests(servers).into_iter().map(|(path, json)| (path.to_owned(), format!("{json:#}\n")));
    let own = [
        (format!("{content}hooks/hooks.json"), format!("{:#}\n", json!({ "hooks": hooks }))),
        (format!("{content}skills/{NAME}/SKILL.md"), SKILL.to_owned()),
    ];
    manifests.chain(own).map(|(path, text)| (format!("{folder}/{path}"), text)).collect()
}

/// Whether the user has installed our package for `host`.
pub(crate) fn has_package(host: Host) -> bool {
    let listing = || {
        let path = Site::user(host).ok()?.locate(host.adapter().package.as_ref()?.listed_in);
        fs::read_to_string(path).ok()
    };
    listing().is_some_and(|text| text.contains(&format!("\"{NAME}")))
}
