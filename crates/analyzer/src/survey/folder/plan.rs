//! What a survey's folder is for. It is kept in `survey/plan`, and the rows are listed in `survey.jsonl`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    runtime::{
        Error,
        record::{Format, Found},
    },
    store::Folder,
    survey::request::SurveyRequest,
};

/// A release that changes the folder's layout must raise this version, which is checked first.
const PLAN: Format = Format { kind: "survey-plan", version: 1 };
pub(super) const LISTING: &str = "survey.jsonl";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SurveyPlan {
    pub request: SurveyRequest,
    /// How many boards the input has, once some run has read it all.
    pub boards: Option<u64>,
}

impl SurveyPlan {
    pub fn path(folder: &Folder) -> PathBuf {
        folder.work.join("plan")
    }

    /// `None` if it is missing or damaged.
    pub fn read(folder: &Folder) -> Result<Option<Self>, Error> {
        match PLAN.read(&Self::path(folder), |_, payload| serde_json::from_slice(payload).ok())? {
            Found::Intact(plan) => Ok(Some(plan)),
            Found::Unfamiliar => Err(Error::unfamiliar(&Self::path(folder))),
            Found::Missing | Found::Damaged => Ok(None),
        }
    }

    /// The same, but it refuses the folder unless the plan has this `request`.
    pub fn read_for(folder: &Folder, request: &SurveyRequest) -> Result<Option<Self>, Error> {
        let plan = Self::read(folder)?;
        plan.iter().try_for_each(|plan| same_request(&Self::path(folder), &plan.request, request)).map(|()| plan)
    }

    pub fn write(&self, folder: &Folder) -> Result<(), Error> {
        PLAN.write(&Self::path(folder), &serde_json::to_vec(self).expect("a plan has only string keys"))
    }
}

/// Refuses the folder unless the request `found` in the file at `path` is the one `wanted`, counted from 1 or from 0.
pub(super) fn same_request(path: &Path, found: &SurveyRequest, wanted: &SurveyRequest) -> Result<(), Error> {
    if found.counted_from_one() == wanted.counted_from_one() { Ok(()) } else { Err(other_survey(path, found, wanted)) }
}

pub(super) fn other_survey(path: &Path, found: &SurveyRequest, wanted: &SurveyRequest) -> Error {
    let path = path.display();
    Error::Folder(format!(
        "{path} belongs to another survey: it asks for {found}, and not for {wanted}; choose another folder"
    ))
}
