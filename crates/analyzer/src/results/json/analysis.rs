//! `analysis.json`. Its starts are converted one at a time, since all at once they would take many times the text's memory.

use indexmap::IndexMap;
use pegsol_core::{Board, Notation, Solution};
use serde_json::{Value, json, value::RawValue};

use super::{
    ResultError,
    entry::{EntryReader, EntryWriter, Object, get, holes},
    layout, printable, without_bom,
};
use crate::{
    model::{BoardInfo, Extensions, Field, Pair, Scope, Subject, start_name},
    results::{
        analysis::{Analysis, Finish, Start},
        summary::Summary,
    },
};

const FORMAT: &str = "pegsol-analysis";
/// An empty list of starts, as it is written. No string can hold this, since it has a raw line break.
const NO_STARTS: &str = "\n  \"starts\": []";
const DISTINCT: &str = "distinct_solvable_pairs";

impl Analysis {
    /// The analysis as JSON with a line for each finish, and no final newline.
    pub fn to_json(&self) -> String {
        let write_game = &|game: &Solution| game.write(&self.board, Notation::Standard);
        let entry = || EntryWriter { object: Object::new(), board: &self.board, write_game };
        let (mut whole, extensions) = (entry(), Extensions::of(&self.request).with_board(&self.board));
        let mut summary = json!(self.summary);
        summary
            .as_object_mut()
            .iter_mut()
            .for_each(|it| it.retain(|key, _| key != DISTINCT || self.board.knows_symmetries()));
        whole.put("format", FORMAT);
        whole.put("version", extensions.version());
        whole.put("extensions", Some(extensions).filter(|extensions| !extensions.is_empty()));
        whole.put("complete", self.complete);
        whole.put("board", BoardInfo::from(&self.board));
        whole.put("request", &self.request);
        whole.put("summary", summary);
        whole.put("starts", json!([]));
        whole.put("notices", Some(&self.notices).filter(|notices| !notices.is_empty()));
        whole.put("run", &self.run);
        let mut frame = String::new();
        layout::write(&whole.object.into(), 0, &mut frame);
        let Some((head, tail)) = frame.split_once(NO_STARTS).filter(|_| !self.starts.is_empty()) else { return frame };
        let mut text = format!("{head}\n  \"starts\": [");
        for (index, start) in self.starts.iter().enumerate() {
            text += if index == 0 { "\n    " } else { ",\n    " };
            layout::write(&write_start(start, &entry), 2, &mut text);
        }
        text + "\n  ]" + tail
    }

    /// Reads an analysis, and checks its shape and its hole names. Whether it is true is for
    /// [`audit`](crate::audit()) to say.
    pub fn from_json(bytes: &[u8]) -> Result<Self, ResultError> {
        let mut raw: IndexMap<String, &RawValue> =
            serde_json::from_slice(without_bom(bytes)).map_err(|error| ResultError::Foreign(printable(error)))?;
        let starts = raw.shift_remove("starts").map_or("null", RawValue::get);
        let whole: Object =
            raw.into_iter().map(|(key, raw)| (key, serde_json::from_str(raw.get()).unwrap_or_default())).collect();
        if whole.get("format").is_none_or(|format| format != FORMAT) {
            return Err(ResultError::Foreign(format!("its \"format\" is not {FORMAT:?}")));
        }
        match get(&whole, "version")? {
            0 => return Err(ResultError::damaged("its \"version\" is not a number from 1")),
            version if !get::<Option<Extensions>>(&whole, "extensions")?.unwrap_or_default().are_known(version) => {
                return Err(ResultError::Newer(version));
            }
            _ => {}
        }
        let board = get::<BoardInfo>(&whole, "board")?.to_board().map_err(ResultError::damaged)?;
        let request = get(&whole, "request")?;
        Scope::from_info(&board, &request).map_err(|error| ResultError::damaged(format!("in the request, {error}")))?;
        let mut flaws = Vec::new();
        let starts: Vec<&RawValue> =
            serde_json::from_str(starts).map_err(|it| ResultError::damaged(format!("starts: {it}")))?;
        let starts =
            starts.iter().map(|start| read_start(&board, start.get(), &mut flaws)).collect::<Result<Vec<_>, _>>()?;
        let mut summary: Object = get(&whole, "summary")?;
        if !board.knows_symmetries() {
            summary.insert(DISTINCT.to_owned(), Summary::of(&board, &starts).distinct_solvable_pairs.into());
        }
        Ok(Self {
            complete: get(&whole, "complete")?,
            summary: serde_json::from_value(summary.into()).map_err(ResultError::damaged)?,
            notices: get::<Option<_>>(&whole, "notices")?.unwrap_or_default(),
            run: get::<Option<_>>(&whole, "run")?.unwrap_or_default(),
            board,
            request,
            starts,
            flaws,
        })
    }
}

fn write_start<'a>(start: &Start, entry: &dyn Fn() -> EntryWriter<'a>) -> Value {
    let write_finish = |finish: &Finish| {
        let mut entry = entry();
        entry.put("hole", entry.board.hole_name(finish.hole));
        entry.verdict(&finish.verdict);
        entry.put("solution", finish.verdict.solution().map(entry.write_game));
        entry.figures(finish, Field::of(Subject::Pair), Field::name);
        entry.put("limit", finish.limit);
        Value::from(entry.object)
    };
    let mut entry = entry();
    entry.put("vacant", entry.board.hole_names(start.vacant));
    entry.fewest(start.fewest);
    entry.figures(start, Field::of(Subject::Start), Field::name);
    entry.put("limit", start.limit);
    entry.object.insert("finishes".to_owned(), start.finishes.iter().map(write_finish).collect());
    entry.object.into()
}

fn read_start(board: &Board, text: &str, flaws: &mut Vec<String>) -> Result<Start, ResultError> {
    let object: &Object =
        &serde_json::from_str(text).map_err(|error| ResultError::damaged(format!("a start: {error}")))?;
    let read_game = &|text: &str| Solution::from_standard(board, text);
    let (vacant, mut entry) =
        (holes(object, "vacant", board)?, EntryReader { object, board, read_game, flaws: Vec::new() });
    let (fewest, figures) = (entry.fewest()?, entry.figures(Field::of(Subject::Start), Field::name)?);
    flaws.extend(entry.flaws.iter().map(|flaw| format!("start {}: {flaw}", start_name(board, vacant))));
    let read_finish = |object: &Object| {
        let hole = board.hole(&get::<String>(object, "hole")?).map_err(ResultError::damaged)?;
        let mut entry = EntryReader { object, board, read_game, flaws: Vec::new() };
        let (verdict, figures) = (entry.verdict()?, entry.figures(Field::of(Subject::Pair), Field::name)?);
        flaws.extend(entry.flaws.iter().map(|flaw| format!("{}: {flaw}", Pair::new(vacant, hole).name(board))));
        Ok(Finish { hole, verdict, figures, limit: get(object, "limit")? })
    };
    let finishes = get::<Vec<Object>>(object, "finishes")?.iter().map(read_finish).collect::<Result<_, _>>();
    let within = |error| match error {
        ResultError::Damaged(cause) => ResultError::Damaged(format!("from {}, {cause}", start_name(board, vacant))),
        other => other,
    };
    Ok(Start { vacant, fewest, figures, limit: get(object, "limit")?, finishes: finishes.map_err(within)? })
}
