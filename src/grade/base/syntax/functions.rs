//! The functions that a source defines.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use super::{Grammar, Syntax, Token, TokenKind};

/// What an unwritten function returns to quiet the compiler.
const PLACEHOLDERS: [&str; 14] =
    ["", "0", "-1", "0.0", "true", "false", "True", "False", "null", "NULL", "nullptr", "None", "\"\"", "''"];
/// In nodes above a function. Finding a parent takes time, so there is a bound.
const DEEPEST_CLASS: usize = 8;
const UNWRITTEN: [&str; 4] = ["pass", "...", "todo!", "unimplemented!"];

#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    /// The class that it is written in, after the classes around that one and a dot.
    pub owner: Option<String>,
    /// All that comes before the body.
    pub heading: Range<usize>,
    pub body: Range<usize>,
    /// `None` where the parser could not follow the heading.
    pub signature: Option<Signature>,
    /// It does nothing, or only returns a placeholder.
    pub is_empty: bool,
}

/// Types are spelled one way, with `[]` for each dimension or pointer. They are empty in a language without them.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Signature {
    pub returns: String,
    pub parameters: Vec<String>,
}

impl Function {
    /// Reads a heading that stands alone. `None` if it is not one in this grammar.
    pub fn of_heading(grammar: Grammar, heading: &str) -> Option<Function> {
        let heading = heading.trim().trim_end_matches([';', ':']);
        let text = match grammar {
            Grammar::Python => format!("{heading}: pass"),
            Grammar::Java => format!("class A {{ {heading} {{}} }}"),
            _ => format!("{heading} {{}}"),
        };
        let syntax = Syntax::parse(grammar, &text).filter(|syntax| !syntax.tree.root_node().has_error())?;
        let [function] = syntax.functions().try_into().ok()?;
        Some(function).filter(|function| function.signature.is_some())
    }
}

impl Syntax<'_> {
    /// In order.
    pub fn functions(&self) -> Vec<Function> {
        let mut tokens = self.tokens();
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let has_braces = matches!(self.grammar, Grammar::C | Grammar::Cpp | Grammar::Java);
        let loose = if has_braces { by_shape(&tokens) } else { Vec::new() };
        let parsed = self.nodes().filter_map(|node| self.function(node, &tokens));
        let by_body: BTreeMap<_, _> = loose.into_iter().chain(parsed).map(|found| (found.body.start, found)).collect();
        by_body.into_values().collect()
    }

    fn function(&self, node: Node, tokens: &[Token]) -> Option<Function> {
        let (name, definition, header) = match node.kind() {
            "function_definition" if self.grammar != Grammar::Python => {
                let header = declarators(node).filter(|inner| inner.kind() == "function_declarator").last()?;
                let names = std::iter::successors(header.child_by_field_name("declarator"), |outer| {
                    outer.child_by_field_name("name")
                });
                (names.last()?, node, header)
            }
            "function_definition"
            | "method_declaration"
            | "function_item"
            | "function_declaration"
            | "method_definition" => (node.child_by_field_name("name")?, node, node),
            "variable_declarator" | "assignment_expression" if self.grammar == Grammar::JavaScript => {
                let field = |names: [&str; 2]| names.into_iter().find_map(|name| node.child_by_field_name(name));
                let value = field(["value", "right"]).filter(|value| value.kind().contains("function"))?;
                (field(["name", "left"])?, value, value)
            }
            _ => return None,
        };
        let body = definition.child_by_field_name("body")?.byte_range();
        Some(Function {
            name: self.text_of(name).to_owned(),
            owner: self.owner(node),
            heading: node.start_byte()..body.start,
            signature: self.signature(definition, header, name, tokens),
            is_empty: is_empty(within(tokens, body.clone())),
            body,
        })
    }

    fn owner(&self, function: Node) -> Option<String> {
        let outer = std::iter::successors(function.parent(), Node::parent).take(DEEPEST_CLASS);
        let classes = outer
            .filter(|node| node.kind() == "class_declaration")
            .filter_map(|class| class.child_by_field_name("name"));
        classes.map(|name| self.text_of(name).to_owned()).reduce(|inner, outer| format!("{outer}.{inner}"))
    }

    fn signature(&self, definition: Node, header: Node, name: Node, tokens: &[Token]) -> Option<Signature> {
        let list = header.child_by_field_name("parameters").filter(|list| !list.has_error())?;
        let is_parameter =
            |node: &Node| !node.is_extra() && !["void", "self", "&self", "&mut self"].contains(&self.text_of(*node));
        let parameters: Vec<Node> = list.named_children(&mut list.walk()).filter(is_parameter).collect();
        if !matches!(self.grammar, Grammar::C | Grammar::Cpp | Grammar::Java) {
            return Some(Signature { returns: String::new(), parameters: vec![String::new(); parameters.len()] });
        }
        let type_of = |node: Node, whole: Range<usize>| {
            let base = node.child_by_field_name("type").or(node.named_child(0))?;
            Some(spell_type(within(tokens, base.byte_range()), within(tokens, whole)))
        };
        let trailing = header.named_children(&mut header.walk()).find(|child| child.kind() == "trailing_return_type");
        let returns = match trailing.and_then(|arrow| arrow.named_child(0)) {
            Some(written) => type_of(written, written.byte_range())?,
            None => type_of(definition, definition.child_by_field_name("type")?.start_byte()..name.start_byte())?,
        };
        let parameters = parameters.iter().map(|node| type_of(*node, node.byte_range())).collect::<Option<_>>()?;
        Some(Signature { returns, parameters })
    }
}

/// From the outermost in.
pub(super) fn declarators(definition: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(definition.child_by_field_name("declarator"), |outer| match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" => outer.named_child(0),
        _ => outer.child_by_field_name("declarator"),
    })
}

fn within<'t, 'a>(tokens: &'t [Token<'a>], range: Range<usize>) -> &'t [Token<'a>] {
    let index = |place| tokens.partition_point(|token| token.start < place);
    &tokens[index(range.start)..index(range.end.max(range.start))]
}

/// A constant reference is as good as a value, and an array as a pointer.
fn spell_type(base: &[Token], whole: &[Token]) -> String {
    let words = base.iter().map(|token| token.text).filter(|word| !["[", "]", "std", "::"].contains(word));
    let count = |marks: &[&str]| whole.iter().filter(|token| marks.contains(&token.text)).count();
    let reference = if count(&["&"]) > 0 && count(&["const"]) == 0 { "&" } else { "" };
    words.collect::<Vec<_>>().join(" ") + &"[]".repeat(count(&["[", "*", "..."])) + reference
}

fn is_empty(body: &[Token]) -> bool {
    /// No placeholder has more tokens.
    const LONGEST: usize = 16;
    if body.len() > LONGEST {
        return false;
    }
    let after_docstring = body.iter().skip_while(|token| token.kind == TokenKind::Quoted).map(|token| token.text);
    let words: Vec<&str> = after_docstring.filter(|word| !["{", "}", ";", "(", ")"].contains(word)).collect();
    let code = words.concat();
    UNWRITTEN.contains(&&*code)
        || PLACEHOLDERS.contains(&code.strip_prefix("return").unwrap_or(&code))
        || matches!(words.first(), Some(&"throw" | &"raise"))
}

/// Each `name(...) {...}`. The parser misses those with no return type, and those that follow a lost brace.
fn by_shape(tokens: &[Token]) -> Vec<Function> {
    let (mut parentheses, mut braces, mut found) = (Vec::new(), Vec::new(), Vec::new());
    let mut last_list = None;
    let mut add = |name: Option<usize>, body: &[Token]| {
        let (Some(name), [first, .., last]) = (name.map(|index| tokens[index]), body) else { return };
        found.push(Function {
            name: name.text.to_owned(),
            owner: None,
            heading: name.start..first.start,
            body: first.start..last.range().end,
            signature: None,
            is_empty: is_empty(body),
        });
    };
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => parentheses.push(index),
            ")" => last_list = parentheses.pop().map(|open| (open, index)),
            "{" => {
                let name = last_list.filter(|&(_, close)| close + 1 == index).and_then(|(open, _)| open.checked_sub(1));
                let is_defined = |&name: &usize| {
                    let before = name.checked_sub(1).map_or("", |before| tokens[before].text);
                    tokens[name].kind == TokenKind::Name && !["new", ".", "record"].contains(&before)
                };
                braces.push((name.filter(is_defined), index));
            }
            "}" => braces.pop().into_iter().for_each(|(name, open)| add(name, &tokens[open..=index])),
            _ => {}
        }
    }
    braces.into_iter().for_each(|(name, open)| add(name, &tokens[open..]));
    found
}
