//! A value of a TOML document that knows its line and the way to it.

use toml_edit::Item;

use crate::project::model::{INDEX_OPTIONS, Index, IndexRole, Key, LineSpan};

#[derive(Clone)]
pub(in crate::project) struct Node<'a> {
    item: &'a Item,
    /// The offsets of the document's line breaks.
    breaks: &'a [usize],
    pub slot: Vec<Key>,
    pub place: LineSpan,
}

pub(super) fn line_breaks(text: &str) -> Vec<usize> {
    text.match_indices('\n').map(|(at, _)| at).collect()
}

pub(super) fn place_of(offset: usize, breaks: &[usize]) -> LineSpan {
    LineSpan::new(0, breaks.partition_point(|&at| at < offset) + 1)
}

impl<'a> Node<'a> {
    pub(in crate::project) fn root(item: &'a Item, breaks: &'a [usize]) -> Self {
        Self {
            item,
            breaks,
            slot: Vec::new(),
            place: LineSpan::START,
        }
    }

    fn child(&self, key: Key, item: &'a Item) -> Self {
        Self {
            item,
            breaks: self.breaks,
            slot: self.slot.iter().cloned().chain([key]).collect(),
            place: item
                .span()
                .map_or(self.place, |span| place_of(span.start, self.breaks)),
        }
    }

    /// Follows keys that are joined by dots.
    pub(in crate::project) fn get(&self, path: &str) -> Option<Self> {
        path.split('.').try_fold(self.clone(), |node, key| {
            Some(node.child(Key::Name(key.to_owned()), node.item.get(key)?))
        })
    }

    pub(in crate::project) fn text_of(&self, key: &str) -> Option<&'a str> {
        self.item.get(key)?.as_str()
    }

    pub(super) fn is_set(&self, key: &str) -> bool {
        self.item.get(key).and_then(Item::as_bool) == Some(true)
    }

    pub(super) fn text(&self) -> Option<&'a str> {
        self.item.as_str()
    }

    pub(super) fn is_table(&self) -> bool {
        self.item.is_table_like()
    }

    /// The entries of the table at `path`, if there is one.
    pub(super) fn entries(&self, path: &str) -> Vec<(&'a str, Self)> {
        let Some(node) = self.get(path) else {
            return Vec::new();
        };
        let entries = node
            .item
            .as_table_like()
            .into_iter()
            .flat_map(|table| table.iter());
        entries
            .map(|(key, item)| (key, node.child(Key::Name(key.to_owned()), item)))
            .collect()
    }

    /// The items of an array; any other value is its own only item.
    pub(super) fn one_or_many(&self) -> Vec<Self> {
        match self.item {
            Item::Value(toml_edit::Value::Array(_)) | Item::ArrayOfTables(_) => {
                let item =
                    |position| Some(self.child(Key::Position(position), self.item.get(position)?));
                (0..).map_while(item).collect()
            }
            _ => vec![self.clone()],
        }
    }

    pub(super) fn items(&self, path: &str) -> Vec<Self> {
        self.get(path)
            .map(|node| node.one_or_many())
            .unwrap_or_default()
    }

    pub(super) fn is_array(&self) -> bool {
        self.item.is_array()
    }

    /// An index, by its URL alone or as a table.
    pub(super) fn index(&self, role: IndexRole) -> Index {
        let url = self.get("url").unwrap_or(self.clone());
        Index {
            name: self.text_of("name").map(String::from),
            ..Index::new(url.text().unwrap_or_default(), role, url.place)
        }
    }

    /// The indexes in a table of uv's settings, in the order in which it asks them.
    pub(in crate::project) fn indexes_of_uv(&self) -> impl Iterator<Item = Index> {
        let keys = [("index", IndexRole::Extra)].into_iter();
        keys.chain(INDEX_OPTIONS).flat_map(|(key, role)| {
            let nodes = self.items(key).into_iter();
            let nodes = nodes.filter(|node| node.text().or(node.text_of("url")).is_some());
            nodes.map(move |node| match node.is_set("explicit") {
                true => node.index(IndexRole::Explicit),
                false if node.is_set("default") => node.index(IndexRole::Main),
                false => node.index(role),
            })
        })
    }
}
