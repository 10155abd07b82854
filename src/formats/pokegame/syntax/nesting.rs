//! Matches openers with closers. A missing or misnamed one is reported and supplied, so that the grammar
//! sees whole blocks and one slip gives one diagnostic.

use foldhash::HashSet;

use crate::diagnostic::{Quoted, Reporter, Rule, Severity};
use crate::formats::pokegame::syntax::Opener;
use crate::formats::pokegame::syntax::keywords::{Block, Key, Kind};
use crate::formats::pokegame::syntax::lines::{Line, Shape};
use crate::source::Span;

pub(crate) static UNCLOSED_BLOCK: Rule = Rule {
    name: "unclosed-block",
    severity: Severity::Error,
    summary: "A block has no closer.",
    why: "The engine reads on into whatever follows. Inside a text block, that is shown to the player.",
    bad: &[("corpus/pokegame/reed/marsh.map, from line 16", "")],
    good: &[("corpus/pokegame/reed/marsh.map, from line 16", "END DAY")],
};

pub(crate) static MISMATCHED_BLOCK: Rule = Rule {
    name: "mismatched-block",
    severity: Severity::Error,
    summary: "A block is closed under another name.",
    why: "Each opener has its own closer.",
    bad: &[("corpus/pokegame/reed/marsh.map, from line 16", "END NIGHT")],
    good: &[("corpus/pokegame/reed/marsh.map, from line 16", "END DAY")],
};

pub(crate) static UNOPENED_BLOCK: Rule = Rule {
    name: "unopened-block",
    severity: Severity::Error,
    summary: "A block has no opener.",
    why: "Its contents are read as if the opener were there.",
    bad: &[("corpus/pokegame/reed/marsh.arr, from line 6", "")],
    good: &[("corpus/pokegame/reed/marsh.arr, from line 6", "BEGIN BLOCKSTRUCT")],
};

pub(crate) static REPEATED_KEY: Rule = Rule {
    name: "repeated-key",
    severity: Severity::Error,
    summary: "A key or a block stands twice.",
    why: "Only the steps of a script may repeat.",
    bad: &[("corpus/pokegame/reed/project.txt, from line 9", "FACING=1\nEND PROJECT")],
    good: &[("corpus/pokegame/reed/project.txt, from line 9", "END PROJECT")],
};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Token<'a> {
    Index(Opener<'a>),
    Project(Opener<'a>),
    Map(Opener<'a>),
    WildMons(Opener<'a>),
    Table(Opener<'a>),
    Events(Opener<'a>),
    Event(Opener<'a>),
    StartText(Opener<'a>),
    /// With whether the block is sound.
    End(bool),
    Setting(&'a Line),
    Team(&'a Line),
    Numbers(&'a Line),
    Step(&'a Line),
    Text(&'a Line),
    Unknown(&'a Line),
}

impl<'a> From<Opener<'a>> for Token<'a> {
    fn from(opener: Opener<'a>) -> Self {
        match opener.block {
            Block::Index => Self::Index(opener),
            Block::Project => Self::Project(opener),
            Block::Map => Self::Map(opener),
            Block::WildMons => Self::WildMons(opener),
            Block::Table(_) | Block::BlockStruct | Block::MapArray => Self::Table(opener),
            Block::Events => Self::Events(opener),
            Block::Event => Self::Event(opener),
            Block::Text => Self::StartText(opener),
        }
    }
}

struct Open<'a> {
    opener: Opener<'a>,
    is_sound: bool,
}

struct Nesting<'a, 'r, 's> {
    kind: Kind,
    open: Vec<Open<'a>>,
    seen: HashSet<Block>,
    tokens: Vec<Token<'a>>,
    reporter: &'r mut Reporter<'s>,
}

pub(super) fn tokens<'a>(kind: Kind, lines: &'a [Line], reporter: &mut Reporter) -> Vec<Token<'a>> {
    let lines: Vec<&Line> =
        lines.iter().filter(|line| !matches!(line.shape, Shape::Blank | Shape::Version(_))).collect();
    let mut nesting =
        Nesting { kind, open: Vec::new(), seen: HashSet::default(), tokens: Vec::new(), reporter };
    // For each line, the next that opens or closes a block.
    let mut boundaries = vec![None; lines.len()];
    let mut next = None;
    for (boundary, &line) in boundaries.iter_mut().zip(&lines).rev() {
        *boundary = next;
        next = if line.opens().is_some() || matches!(line.shape, Shape::End(_)) { Some(line) } else { next };
    }
    for (line, boundary) in lines.into_iter().zip(boundaries) {
        nesting.take(line, boundary);
    }
    nesting.close_down_to(None, None);
    nesting.tokens
}

impl<'a> Nesting<'a, '_, '_> {
    fn top(&self) -> Option<Block> {
        self.open.last().map(|open| open.opener.block)
    }

    fn is_open(&self, block: Option<Block>) -> bool {
        block.is_none_or(|block| self.open.iter().any(|open| open.opener.block == block))
    }

    fn quoted(&self, span: Span) -> String {
        Quoted(span.of(&self.reporter.source.text)).to_string()
    }

    fn take(&mut self, line: &'a Line, boundary: Option<&Line>) {
        if self.top() == Some(Block::Text)
            && !matches!(line.shape, Shape::Text | Shape::End(Some(Block::Text)))
        {
            self.close_down_to(Some(Block::Event), Some(line));
        }
        if let Some((block, home)) = line.opens().and_then(|block| Some((block, block.home(self.kind)?))) {
            return self.begin(block, home, line, boundary);
        }
        let token = match line.shape {
            Shape::End(block) => return self.end(block, line, boundary),
            Shape::Text if self.top() == Some(Block::Text) => Token::Text(line),
            Shape::Setting { key, .. } => {
                // A lone key in the wrong block is misplaced. Only a closer shows that a block began.
                let named = boundary.map(|next| (next.opens(), next.closes()));
                let home = match (key, self.kind, named) {
                    (
                        Key::WildDensity,
                        Kind::Map,
                        Some((Some(Block::Table(_)), _) | (_, Some(Block::WildMons))),
                    ) => Some(Block::WildMons),
                    _ => key.home(self.kind).flatten(),
                };
                let is_closed = |home: &Block| boundary.is_some_and(|next| next.closes() == Some(*home));
                let is_first = |home: &Block| self.top() == home.home(self.kind).flatten();
                if let Some(home) =
                    home.filter(|home| !self.is_open(Some(*home)) && (is_closed(home) || is_first(home)))
                {
                    self.enter(Some(home), line);
                }
                let is_team = key == Key::TrainerMon && self.top() == Some(Block::Event);
                if is_team { Token::Team(line) } else { Token::Setting(line) }
            }
            Shape::Rest | Shape::StartTeleport if self.top() == Some(Block::Event) => Token::Step(line),
            Shape::Numbers(_) | Shape::BadNumbers(_) => {
                let closed = match boundary {
                    Some(Line { shape: Shape::End(None), span, .. }) => self.misnamed_table(*span),
                    _ => boundary.and_then(Line::closes).filter(|block| block.holds_numbers()),
                };
                let holds_numbers = |this: &Self| this.top().is_some_and(Block::holds_numbers);
                if !holds_numbers(self) && closed.is_some_and(|block| block.home(self.kind).is_some()) {
                    self.enter(closed, line);
                }
                let runs_on = matches!(self.tokens.last(), Some(Token::Team(_) | Token::Numbers(_)));
                if holds_numbers(self) || runs_on { Token::Numbers(line) } else { Token::Unknown(line) }
            }
            _ => Token::Unknown(line),
        };
        self.tokens.push(token);
    }

    /// The table that is meant, where neither its opener nor its closer has a known name.
    fn misnamed_table(&self, closer: Span) -> Option<Block> {
        if self.top() != Some(Block::WildMons) || !matches!(self.tokens.last(), Some(Token::Unknown(_))) {
            return None;
        }
        let written = closer.of(&self.reporter.source.text).to_ascii_uppercase();
        let unseen =
            Block::all().filter(|block| matches!(block, Block::Table(_)) && !self.seen.contains(block));
        unseen.min_by_key(|block| !written.contains(block.word()))
    }

    fn begin(&mut self, block: Block, home: Option<Block>, line: &'a Line, boundary: Option<&Line>) {
        if let Some(Open { opener, .. }) = self.open.last().filter(|open| open.opener.block == block)
            && opener.line.is_some_and(|first| first.whole.end == line.whole.start)
        {
            let (message, first) =
                (format!("{} is repeated", Quoted(&block.opener())), self.reporter.place(opener.span));
            self.reporter.add(&REPEATED_KEY, line.span, message).with_related(first, "first here");
            return;
        }
        let is_closed_next = boundary.is_some_and(|next| next.closes() == Some(block));
        if self.top() == Some(block) && block.holds_numbers() && !is_closed_next {
            return self.mismatch(line);
        }
        // A block that is begun as one that came before, and ended as another, has the wrong opener.
        let ended = boundary.and_then(Line::closes).filter(|other| other.home(self.kind) == Some(home));
        let block = if self.seen.contains(&block) { ended.unwrap_or(block) } else { block };
        self.enter(home, line);
        self.push(Opener { block, line: Some(line), span: line.span });
        if line.opens() != Some(block) {
            let message = format!("{} is closed by `END {block}`", self.quoted(line.span));
            self.reporter.add(&MISMATCHED_BLOCK, line.span, message).with_guess(line.span, block.opener());
        }
    }

    fn end(&mut self, block: Option<Block>, line: &'a Line, boundary: Option<&Line>) {
        let ends_later = |block| boundary.is_some_and(|next| next.closes() == block);
        let home = |block: Option<Block>| block.and_then(|block| block.home(self.kind));
        let is_outer = block.is_some() && self.is_open(block);
        let has_siblings =
            boundary.is_some_and(|next| home(next.opens()).is_some_and(|home| self.is_open(home)));
        if block.is_some() && self.top() == block {
            self.pop();
        } else if is_outer && !ends_later(block) && !has_siblings {
            self.close_down_to(block, Some(line));
            self.pop();
        } else if self.top().is_some() && !ends_later(self.top()) && home(block) != Some(self.top()) {
            self.mismatch(line);
        } else if let Some(block) = block.filter(|block| block.home(self.kind).is_some()) {
            // Without its opener, a text is a run of unknown lines.
            let mut span = line.span;
            while let Some(Token::Unknown(lost)) =
                self.tokens.pop_if(|last| matches!(last, Token::Unknown(_)))
            {
                span = lost.span;
            }
            if let Some(open) = self.open.last_mut() {
                open.is_sound = false;
            }
            let (written, opener) = (span.of(&self.reporter.source.text), block.opener());
            let message = match (written.split_once(' '), opener.split_once(' ')) {
                (Some(("BEGIN" | "START", rest)), Some((word, name))) if rest.starts_with(name) => {
                    format!("expected {}, found {}", Quoted(&format!("{word} {rest}")), Quoted(written))
                }
                _ => format!("`END {block}` has no `{opener}`"),
            };
            self.reporter.add(&UNOPENED_BLOCK, span, message);
        } else {
            self.tokens.push(Token::Unknown(line));
        }
    }

    fn mismatch(&mut self, closer: &Line) {
        if let Some(&Open { opener: Opener { block, span, line: Some(_) }, .. }) = self.open.last() {
            let (message, place) = (
                format!("{} is closed by {}", self.quoted(span), self.quoted(closer.span)),
                self.reporter.place(closer.span),
            );
            self.reporter
                .add(&MISMATCHED_BLOCK, span, message)
                .with_related(place, format!("expected `END {block}`"))
                .with_guess(closer.span, format!("END {block}"));
        }
        self.pop();
    }

    /// Makes `block` the innermost one, for the sake of `line`.
    fn enter(&mut self, block: Option<Block>, line: &Line) {
        let missing = match block {
            Some(block) if !self.is_open(Some(block)) => block,
            _ => return self.close_down_to(block, Some(line)),
        };
        self.enter(missing.home(self.kind).flatten(), line);
        let (opener, misspelt) = (missing.opener(), self.take_unknown());
        let message = match misspelt {
            Some(span) => format!("expected `{opener}`, found {}", self.quoted(span)),
            None => format!("`{opener}` is missing before this line"),
        };
        let span = misspelt.unwrap_or(line.span);
        self.reporter.add(&UNOPENED_BLOCK, span, message);
        self.push(Opener { block: missing, line: None, span });
    }

    /// An unknown line that stands where an opener or a closer is missing is that one, misspelt.
    fn take_unknown(&mut self) -> Option<Span> {
        match self.tokens.pop_if(|last| matches!(last, Token::Unknown(_)))? {
            Token::Unknown(line) => Some(line.span),
            _ => None,
        }
    }

    fn close_down_to(&mut self, block: Option<Block>, before: Option<&Line>) {
        let mut is_reported = false;
        while self.top() != block
            && let Some(&Open { opener, .. }) = self.open.last()
        {
            let misspelt = self.take_unknown();
            if opener.line.is_some() && !is_reported {
                self.report_unclosed(opener, misspelt.or(before.map(|line| line.span)));
                // A file that was cut short leaves every block open, and short of its contents.
                is_reported = before.is_none();
            }
            let is_cut_short = before.is_none() && self.open.len() > 1;
            for open in self.open.iter_mut() {
                open.is_sound &= !is_cut_short;
            }
            self.pop();
        }
    }

    fn report_unclosed(&mut self, Opener { block, span, .. }: Opener, before: Option<Span>) {
        let end = Span::at(self.reporter.source.text.trim_end().len() as u32);
        let (message, place) =
            (format!("{} is never closed", self.quoted(span)), self.reporter.place(before.unwrap_or(end)));
        let found = self.reporter.add(&UNCLOSED_BLOCK, span, message);
        found.with_related(place, format!("expected `END {block}`"));
        if block == Block::Text {
            found.with_note("a text ends only at a line that is just `END TEXT`, without its name");
        }
    }

    fn push(&mut self, opener: Opener<'a>) {
        self.seen.insert(opener.block);
        self.open.push(Open { opener, is_sound: opener.line.is_some() });
        self.tokens.push(opener.into());
    }

    fn pop(&mut self) {
        if let Some(open) = self.open.pop() {
            self.tokens.push(Token::End(open.is_sound));
        }
    }
}
