//! The kinds of node that a document is made of.

/// What a [`Node`](crate::Node) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A heading of this level.
    Heading(u8),
    /// A paragraph, other than the first of a list item.
    Paragraph,
    /// A list item and its first paragraph.
    Item {
        /// Its number as rendered, in a numbered list.
        number: Option<u64>,
        /// Whether it has a box, ticked or not.
        has_box: bool,
        /// Whether it has a ticked box.
        ticked: bool,
    },
    /// The first row of a table.
    Header,
    /// Any later row.
    Row,
}
