//! The lists that a setup.py gives to `setup()`, as far as its literals tell.

use std::collections::{BTreeMap, HashMap};

use super::tokens::Token::{Group, Name, Sign, Text};
use super::tokens::{Statement, Token};
use crate::base::requirement::Requirement;
use crate::base::text::package_key;

/// `a = a + a`, repeated, must not fill the memory.
const MOST_ITEMS_COPIED: usize = 200_000;

/// Each with its line.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Item {
    Text(String, usize),
    /// The lines of a requirements file.
    File(String, usize),
    /// Only running the code would tell.
    Computed(usize),
}

/// A string is a list of one, and a dictionary has lists by key.
#[derive(Debug, Clone, Default)]
pub(super) struct Value {
    pub items: Vec<Item>,
    pub entries: BTreeMap<String, Vec<Item>>,
}

#[derive(Default)]
struct Evaluator {
    names: HashMap<String, Value>,
    /// Every requirement in a literal list, by its package. Many projects keep one such table and
    /// pick from it with `deps["torch"]`.
    table: HashMap<String, Item>,
    line: usize,
    copied: usize,
}

/// The keyword arguments of the call of `setup`. None without such a call.
pub(super) fn arguments(statements: &[Statement]) -> Option<HashMap<String, Value>> {
    let mut evaluator = Evaluator::default();
    // The statements that open the blocks around the current one.
    let mut blocks: Vec<&Statement> = Vec::new();
    let mut found = None;
    for statement in statements {
        while blocks
            .pop_if(|block| block.indent >= statement.indent)
            .is_some()
        {}
        evaluator.line = statement.line;
        found = evaluator.setup_call(&statement.tokens).or(found);
        evaluator.run(&statement.tokens, &blocks);
        if statement.tokens.last() == Some(&Sign(':')) && blocks.len() < 100 {
            blocks.push(statement);
        }
    }
    found
}

fn is_word(token: &Token, word: &str) -> bool {
    matches!(token, Name(name) if name == word)
}

fn is_conditional(block: &&Statement) -> bool {
    let starts_with = |word| block.tokens.first().is_some_and(|own| is_word(own, word));
    ["if", "elif", "else", "except", "for", "while"]
        .into_iter()
        .any(starts_with)
        && !block.tokens.iter().any(|own| is_word(own, "__name__"))
}

fn parts(tokens: &[Token], sign: char) -> impl Iterator<Item = &[Token]> {
    let parts = tokens.split(move |token| *token == Sign(sign));
    parts.filter(|part| !part.is_empty())
}

impl Value {
    fn of(items: Vec<Item>) -> Self {
        Self {
            items,
            entries: BTreeMap::new(),
        }
    }

    fn add(&mut self, other: Self) {
        self.items.extend(other.items);
        self.entries.extend(other.entries);
    }
}

impl Evaluator {
    fn setup_call(&mut self, tokens: &[Token]) -> Option<HashMap<String, Value>> {
        let inside = match tokens {
            [before @ .., name, Group('(', inside)]
                if is_word(name, "setup") && matches!(before, [] | [.., Sign('.')]) =>
            {
                inside
            }
            _ => return None,
        };
        let mut arguments = HashMap::new();
        for argument in parts(inside, ',') {
            match argument {
                [Name(key), Sign('='), value @ ..] => {
                    arguments.insert(key.clone(), self.value(value));
                }
                [Sign('*'), Sign('*'), value @ ..] => {
                    let entries = self.value(value).entries.into_iter();
                    arguments.extend(entries.map(|(key, items)| (key, Value::of(items))));
                }
                _ => {}
            }
        }
        Some(arguments)
    }

    fn run(&mut self, tokens: &[Token], blocks: &[&Statement]) {
        // A function that names a requirements file is taken to return its lines.
        for block in blocks {
            if let [def, Name(function), ..] = &block.tokens[..]
                && is_word(def, "def")
            {
                self.note_file(function, tokens);
            }
        }
        if let [with, .., Name(name), Sign(':')] = tokens
            && is_word(with, "with")
        {
            self.names.remove(name);
            return self.note_file(name, tokens);
        }
        if let [def, Name(function), ..] = tokens
            && is_word(def, "def")
        {
            return self.note_file(function, tokens);
        }
        let (name, key, rest) = match tokens {
            [Name(name), Group('[', key), rest @ ..] => match &key[..] {
                [Text(key, _)] => (name, Some(key), rest),
                _ => return,
            },
            [Name(name), rest @ ..] => (name, None, rest),
            _ => return,
        };
        let (adds, expression) = match rest {
            [Sign('='), value @ ..] => (false, value),
            [Sign(':'), typed @ ..] => match parts(typed, '=').nth(1) {
                Some(value) => (false, value),
                None => return,
            },
            [Sign('+'), Sign('='), value @ ..] => (true, value),
            [Sign('.'), Name(method), Group('(', value)]
                if ["append", "extend", "update"].contains(&method.as_str()) =>
            {
                (true, value.as_slice())
            }
            _ => return,
        };
        let mut value = self.value(expression);
        let is_doubtful = blocks.iter().any(is_conditional);
        if is_doubtful {
            // A loop over a file's lines is the usual way to read it.
            let files = blocks.iter().filter_map(|block| self.file(&block.tokens));
            let files: Vec<Item> = files.collect();
            value = Value::of(match files.is_empty() {
                true => vec![Item::Computed(self.line)],
                false => files,
            });
        }
        let own = self.names.entry(name.clone()).or_default();
        match (key, adds || is_doubtful) {
            (None, true) => own.add(value),
            (None, false) => *own = value,
            (Some(key), true) => (own.entries.entry(key.clone()).or_default()).extend(value.items),
            (Some(key), false) => drop(own.entries.insert(key.clone(), value.items)),
        }
    }

    fn note_file(&mut self, name: &str, tokens: &[Token]) {
        let file = self.file(tokens);
        let own = &mut self.names.entry(name.to_owned()).or_default().items;
        own.extend(file.filter(|_| own.is_empty()));
    }

    /// The requirements file that the tokens name, or that their variables stand for.
    fn file(&self, tokens: &[Token]) -> Option<Item> {
        fn walk<'t>(tokens: &'t [Token], leaves: &mut Vec<&'t Token>) {
            for token in tokens {
                match token {
                    Group(_, inside) => walk(inside, leaves),
                    _ => leaves.push(token),
                }
            }
        }
        let is_list = |text: &str| {
            (text.ends_with(".txt") || text.ends_with(".in")) && !text.contains([' ', '{'])
        };
        let mut leaves = Vec::new();
        walk(tokens, &mut leaves);
        // The parts of `os.path.join(here, "requirements", "base.txt")`.
        let mut folders: Vec<&str> = Vec::new();
        for leaf in &leaves {
            match leaf {
                Text(text, line) if is_list(text) => {
                    folders.push(text.trim_start_matches('/'));
                    return Some(Item::File(folders.join("/"), *line));
                }
                Text(text, _) => folders.push(text),
                Sign(',' | '/') => {}
                _ => folders.clear(),
            }
        }
        leaves.iter().rev().find_map(|leaf| {
            let Name(name) = leaf else { return None };
            match self.names.get(name)?.items.first()? {
                Item::Text(text, line) if is_list(text) => Some(Item::File(text.clone(), *line)),
                file @ Item::File(..) => Some(file.clone()),
                _ => None,
            }
        })
    }

    fn value(&mut self, tokens: &[Token]) -> Value {
        if tokens.iter().any(|token| is_word(token, "for")) {
            return self.computed(tokens);
        }
        if tokens.iter().any(|token| is_word(token, "if")) {
            return Value::of(vec![Item::Computed(self.line)]);
        }
        let terms: Vec<&[Token]> = parts(tokens, '+').collect();
        // Strings that are added make one string.
        if terms.len() > 1 && terms.iter().any(|term| matches!(term, [Text(..)])) {
            return self.computed(tokens);
        }
        let mut sum = Value::default();
        for term in terms {
            sum.add(self.term(term));
        }
        sum
    }

    fn computed(&self, tokens: &[Token]) -> Value {
        Value::of(vec![self.file(tokens).unwrap_or(Item::Computed(self.line))])
    }

    fn term(&mut self, tokens: &[Token]) -> Value {
        let known = match tokens {
            [Text(text, line)] => Some(Value::of(vec![Item::Text(text.clone(), *line)])),
            [Sign('*'), Sign('*'), Name(name)] | [Sign('*'), Name(name)] | [Name(name)] => {
                self.copy(name)
            }
            [Group(_, inside)] => Some(self.collection(inside)),
            [Name(name), Group('(', inside)] if ["dict", "list", "set"].contains(&&**name) => {
                Some(self.collection(inside))
            }
            [Name(name), Group(_, keys)] => self.picked(name, keys),
            _ => None,
        };
        known.unwrap_or_else(|| self.computed(tokens))
    }

    fn copy(&mut self, name: &str) -> Option<Value> {
        let value = self.names.get(name)?;
        self.copied += value.items.len() + value.entries.values().map(Vec::len).sum::<usize>();
        (self.copied < MOST_ITEMS_COPIED).then(|| value.clone())
    }

    /// `extras["dev"]`, `deps["torch"]` or `deps_list("torch", "numpy")`.
    fn picked(&mut self, name: &str, keys: &[Token]) -> Option<Value> {
        let own = self.copy(name).unwrap_or_default();
        let pick = |key: &[Token]| match key {
            [Text(key, _)] => (own.entries.get(key).cloned())
                .or_else(|| Some(vec![self.table.get(&package_key(key))?.clone()])),
            _ => None,
        };
        let picked: Vec<Vec<Item>> = parts(keys, ',').map(pick).collect::<Option<_>>()?;
        (!picked.is_empty()).then(|| Value::of(picked.concat()))
    }

    fn collection(&mut self, inside: &[Token]) -> Value {
        if inside.iter().any(|token| is_word(token, "for")) {
            return self.computed(inside);
        }
        let mut all = Value::default();
        for part in parts(inside, ',') {
            match part {
                [Text(key, _), Sign(':'), value @ ..] | [Name(key), Sign('='), value @ ..] => {
                    all.entries.insert(key.clone(), self.value(value).items);
                }
                _ => all.add(self.value(part)),
            }
            if let [Text(text, line)] = part
                && let Ok(requirement) = text.parse::<Requirement>()
            {
                let item = Item::Text(text.clone(), *line);
                self.table.entry(requirement.name).or_insert(item);
            }
        }
        all
    }
}
