//! Notices about the input, on standard error.

use std::cell::RefCell;

use super::output;

/// The most notices of one pack that are printed. JSON and CSV have them all.
const MAX_PRINTED: usize = 20;

/// Prints notices about the input that `label` names.
pub fn print(label: &str, notices: &[String]) {
    notices.iter().for_each(|notice| output::note(&format!("note: {label}: {notice}")));
}

/// The notices of a pack. They are printed, each once, when this is dropped, so that none breaks up a table's rows.
pub struct PackNotices {
    label: String,
    /// Each with the first level that has it, and how many do.
    seen: RefCell<Vec<(String, usize, usize)>>,
}

impl PackNotices {
    pub fn new(label: String) -> Self {
        Self { label, seen: RefCell::default() }
    }

    pub fn add(&self, level: usize, notices: &[String]) {
        let mut seen = self.seen.borrow_mut();
        for notice in notices {
            match (seen.len() <= MAX_PRINTED, seen.iter_mut().find(|(known, ..)| known == notice)) {
                (_, Some((.., count))) => *count += 1,
                (true, None) => seen.push((notice.clone(), level, 1)),
                (false, None) => {}
            }
        }
    }
}

impl Drop for PackNotices {
    fn drop(&mut self) {
        let seen = self.seen.take();
        for (notice, level, count) in seen.iter().take(MAX_PRINTED) {
            let others = if *count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            print(&format!("{}, level {level}{others}", self.label), std::slice::from_ref(notice));
        }
        if seen.len() > MAX_PRINTED {
            print(&self.label, &["there are more notices; --format json gives those of each level".to_owned()]);
        }
    }
}
