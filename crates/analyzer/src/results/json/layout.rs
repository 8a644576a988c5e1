//! JSON with a line for each finish, which reads well and diffs well.

use serde_json::Value;

fn children(value: &Value) -> Vec<(Option<&str>, &Value)> {
    match value {
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| (Some(key.as_str()), field)).collect(),
        _ => Vec::new(),
    }
}

fn holds_objects(value: &Value) -> bool {
    children(value).into_iter().any(|(_, child)| child.is_object() || holds_objects(child))
}

pub(super) fn write(value: &Value, depth: usize, text: &mut String) {
    const DEPTH_OF_A_FINISH: usize = 4;
    let (open, close) = match value {
        Value::Array(_) => ('[', ']'),
        Value::Object(_) => ('{', '}'),
        _ => return text.push_str(&value.to_string()),
    };
    let tall = depth < DEPTH_OF_A_FINISH && holds_objects(value);
    let new_line = |text: &mut String, depth| text.extend(["\n", &"  ".repeat(depth)]);
    text.push(open);
    for (index, (key, child)) in children(value).into_iter().enumerate() {
        if index > 0 {
            text.push_str(if tall { "," } else { ", " });
        }
        if tall {
            new_line(text, depth + 1);
        }
        if let Some(key) = key {
            text.extend([&Value::from(key).to_string(), ": "]);
        }
        write(child, depth + 1, text);
    }
    if tall {
        new_line(text, depth);
    }
    text.push(close);
}
