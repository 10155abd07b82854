//! Tiled's JSON map format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::format::Refusal;
use crate::formats::pokegame::export::{Names, Scene, picture, png};
use crate::formats::pokegame::ir::{Event, Tile};
use crate::source::paths;

const FORMAT_VERSION: &str = "1.8";
const FIRST_GID: u32 = 1;

pub(super) fn add(
    scene: &Scene,
    names: &mut Names,
    files: &mut BTreeMap<PathBuf, Vec<u8>>,
) -> Result<(), Refusal> {
    let own = names.of(&scene.area.file.source.path, "tmj");
    let link = |to: &Path| {
        let root = Path::new("/");
        paths::relative(&root.join(own.parent().unwrap_or(root)), &root.join(to))
    };
    // Two arrays may cut one bitmap differently, so a strip is named after its array.
    let array_path =
        scene.area.array_file.as_ref().map_or(&scene.area.file.source.path, |file| &file.source.path);
    let strip = names.of(array_path, "tiles.png");
    files.insert(strip.clone(), png(&scene.strip)?);
    let mut objects = Vec::new();
    for (event, id) in scene.area.events().iter().zip(1..) {
        let mut links = Vec::new();
        if let Some(bitmap) = scene.game.sprite(scene.area, event) {
            let name = names.of(&bitmap.source.path, "png");
            if !files.contains_key(&name)
                && let Some(sheet) = picture::sprite_sheet(scene, &bitmap.source.path)
            {
                files.insert(name.clone(), png(&sheet)?);
            }
            links.push(("image_file", link(&name)));
        }
        if let Some(file) = &scene.area.event_file
            && let Some(target) = event.teleports().find_map(|to| scene.game.destination(file, to))
        {
            links.push(("teleport_file", link(&names.of(&target.file.source.path, "tmj"))));
        }
        objects.push(object(scene, event, id, &links));
    }
    files.insert(own.clone(), format!("{:#}\n", map(scene, &link(&strip), objects)).into_bytes());
    Ok(())
}

fn map(scene: &Scene, strip: &str, objects: Vec<Value>) -> Value {
    let ((width, height), (tile_width, tile_height)) = (scene.size, scene.tile_size);
    let data: Vec<u32> = scene.cells().map(|tile| tile.map_or(0, |tile| tile + FIRST_GID)).collect();
    let tile =
        |(id, tile): (usize, Option<&Tile>)| Some(json!({"id": id, "properties": properties(&json!(tile?))}));
    let tiles: Vec<Value> =
        scene.array.tiles.iter().map(|tile| tile.value()).enumerate().filter_map(tile).collect();
    let mut about = serde_json::Map::new();
    if let Some(map) = scene.area.map() {
        about.insert("title".to_owned(), json!(map.title));
        about.insert("density".to_owned(), json!(map.density));
        for wild in &map.encounters {
            let pairs: Vec<String> =
                wild.slots.iter().map(|slot| format!("{},{}", slot.species, slot.level)).collect();
            about.insert(format!("wild_{}", wild.table.word().to_ascii_lowercase()), json!(pairs.join(" ")));
        }
    }
    let about = Value::Object(about);
    json!({
        "type": "map", "version": FORMAT_VERSION, "orientation": "orthogonal", "renderorder": "right-down",
        "infinite": false, "width": width, "height": height, "tilewidth": tile_width, "tileheight": tile_height,
        "nextlayerid": 3, "nextobjectid": objects.len() + 1, "properties": properties(&about),
        "tilesets": [{
            "firstgid": FIRST_GID, "name": scene.array.image.text(), "image": strip,
            "imagewidth": scene.strip.width(), "imageheight": scene.strip.height(),
            "tilewidth": tile_width, "tileheight": tile_height, "margin": 0, "spacing": 0,
            "tilecount": scene.array.tiles.len(), "columns": scene.array.tiles.len(), "tiles": tiles,
        }],
        "layers": [
            {
                "type": "tilelayer", "id": 1, "name": "tiles", "x": 0, "y": 0, "opacity": 1, "visible": true,
                "width": width, "height": height, "data": data,
            },
            {
                "type": "objectgroup", "id": 2, "name": "events", "x": 0, "y": 0, "opacity": 1, "visible": true,
                "draworder": "topdown", "objects": objects,
            },
        ],
    })
}

fn object(scene: &Scene, event: &Event, id: usize, links: &[(&str, String)]) -> Value {
    let ((x, y), (width, height)) = (event.position().unwrap_or_default(), scene.tile_size);
    let mut all = properties(&json!(event));
    all.extend(links.iter().map(|(name, path)| json!({"name": name, "type": "file", "value": path})));
    json!({
        "id": id, "name": format!("event {id}"), "type": <&str>::from(&event.action),
        "x": i64::from(x) * i64::from(width), "y": i64::from(y) * i64::from(height),
        "width": width, "height": height, "rotation": 0, "visible": true, "properties": all,
    })
}

/// Tiled's properties are flat, so a nested value is named by its path, as in `action.steps.1.text`.
fn properties(value: &Value) -> Vec<Value> {
    fn add(name: &str, value: &Value, all: &mut Vec<Value>) {
        let mut inner = |part: &dyn std::fmt::Display, value| {
            add(format!("{name}.{part}").trim_start_matches('.'), value, all)
        };
        let (kind, value) = match value {
            Value::Null => return,
            Value::Bool(_) => ("bool", value.clone()),
            Value::Number(_) => ("int", value.clone()),
            Value::String(_) => ("string", value.clone()),
            Value::Array(lines) if lines.iter().all(Value::is_string) => {
                ("string", lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n").into())
            }
            Value::Array(items) => {
                for (item, number) in items.iter().zip(1..) {
                    inner(&number, item);
                }
                return;
            }
            Value::Object(members) => {
                for (key, member) in members {
                    inner(key, member);
                }
                return;
            }
        };
        all.push(json!({"name": name, "type": kind, "value": value}));
    }
    let mut all = Vec::new();
    add("", value, &mut all);
    all
}
