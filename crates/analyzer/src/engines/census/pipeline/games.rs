//! Counting every game: a fold over all the reachable positions, of which only a window of layers is kept.

use pegsol_core::{Position, Solution};

use super::steps::{FIRST, FOLD, Pipeline, SECOND, missing};
use crate::{
    engines::{
        Finding,
        census::{
            fold::{Fold, Tallied, Widths},
            passes::Within,
        },
    },
    model::{Count, Field, Measure},
    runtime::{Error, Halt},
};

impl Pipeline<'_> {
    pub(super) fn count_games(&mut self) -> Result<(), Halt> {
        let board = &self.layout.board;
        let mut reach = self.pass_from_start(FIRST, self.group);
        let over = Within { table: FIRST, group: self.group, consume: true };
        let widths = Widths::new(|measure| measure == Measure::Solutions, board.hole_count());
        let mut fold = Fold::new(self.kernel, FOLD, over, widths, Tallied::Endings);
        self.tables.run(&self.name("games"), &mut [&mut reach, &mut fold])?;
        self.tables.all[FIRST].release();
        self.tables.all[FOLD].release();

        let total = self.tables.all[FOLD].total();
        let dead_end = Position::from_bits(total.dead_end.ok_or_else(|| missing("a position without a jump"))?);
        let shortest = self.game_to(dead_end)?;
        let games: Count = total.endings.iter().map(|ending| &ending.games).sum();
        let fewest_pegs = total.endings.last().map_or(0, |ending| ending.pegs);
        (self.found)(Finding::FewestPegs(fewest_pegs))?;
        let values = [
            (Field::Games, games.into()),
            (Field::ShortestGame, shortest.into()),
            (Field::Endings, total.endings.into()),
        ];
        Ok((self.found)(Finding::OfStart(values.into()))?)
    }

    /// A game that ends in `dead_end`. The layers down to that are found again, which costs little beside the fold.
    fn game_to(&mut self, dead_end: Position) -> Result<Solution, Halt> {
        let board = &self.layout.board;
        if dead_end & board.full() != dead_end || board.legal_jumps(dead_end).next().is_some() {
            return Err(Error::Internal("the census took a position with a jump for stuck".into()).into());
        }
        let mut reach = self.pass_from_start(SECOND, self.group);
        reach.lowest_layer = self.layout.address(dead_end).layer;
        self.tables.run(&self.name("the shortest game"), &mut [&mut reach])?;
        self.tracer(SECOND, self.group, None).solution(dead_end)
    }
}
