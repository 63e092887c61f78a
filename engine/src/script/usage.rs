//! What a script mentions, found by walking its syntax tree once.

use rhai::{AST, ASTNode, Expr, FnCallExpr, Position, Stmt};
use rustc_hash::FxHashSet;

pub struct Mention {
    pub name: String,
    pub position: Position,
}

pub struct CallSite {
    pub name: String,
    pub position: Position,
    pub is_method: bool,
    /// For each argument, a method's object first, its text if it is written as one.
    pub literals: Vec<Option<Mention>>,
}

/// Something compared with a literal, or searched for one.
pub struct Comparison {
    /// The last name in the other side, with `()` after it if that is a call.
    pub subject: String,
    pub is_property: bool,
    /// The literal, if it is a text.
    pub text: Option<String>,
    pub position: Position,
}

#[derive(Default)]
pub struct Usage {
    pub comparisons: Vec<Comparison>,
    /// Where a property is compared in a statement of its own.
    pub bare_comparisons: Vec<Position>,
    /// Texts in plain quotes that have `${` in them.
    pub unfilled_texts: Vec<Position>,
    pub calls: Vec<CallSite>,
    pub properties: Vec<Mention>,
    /// Where a property is the target of an assignment.
    pub assigned: FxHashSet<Position>,
    /// Texts and map keys: what a name could be without being a typo.
    pub words: FxHashSet<String>,
    /// Variables that are not plainly local.
    pub free_variables: Vec<Mention>,
    pub declared_variables: FxHashSet<String>,
    pub captured: FxHashSet<String>,
    /// The last name in what each `switch` looks at, where it has texts or numbers for cases.
    pub switches: Vec<Mention>,
}

fn mention(name: &str, position: Position) -> Mention {
    Mention { name: name.to_owned(), position }
}

/// The last link of a chain such as `card.owner.bonus`.
fn last_link(expr: &Expr) -> &Expr {
    match expr {
        Expr::Dot(chain, ..) | Expr::Index(chain, ..) => last_link(&chain.rhs),
        _ => expr,
    }
}

impl Usage {
    pub fn of(ast: &AST) -> Self {
        let mut usage = Self::default();
        let named = ast.iter_functions().filter(|function| !function.name.contains('$'));
        usage.declared_variables.extend(named.flat_map(|function| function.params).map(str::to_owned));
        ast.walk(&mut |path: &[ASTNode]| {
            match path.last() {
                Some(ASTNode::Stmt(statement)) => usage.visit_statement(statement),
                Some(ASTNode::Expr(expr)) => usage.visit_expression(expr),
                _ => {}
            }
            true
        });
        usage
    }

    fn visit_statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FnCall(call, position) => self.visit_call(call, *position, false),
            Stmt::Expr(expr) if let Expr::FnCall(call, position) = &**expr => {
                let is_bare = call.name == "==" && matches!(call.args.first(), Some(Expr::Dot(..)));
                self.bare_comparisons.extend(is_bare.then_some(*position));
            }
            Stmt::Var(declaration, ..) => self.declared_variables.extend([declaration.0.name.to_string()]),
            Stmt::For(header, _) => {
                self.declared_variables
                    .extend([&header.0].into_iter().chain(&header.1).map(|name| name.name.to_string()));
            }
            Stmt::Share(variables) => {
                self.captured.extend(variables.iter().map(|(variable, _)| variable.name.to_string()))
            }
            Stmt::Assignment(assignment) => {
                if let Expr::Property(_, position) = last_link(&assignment.1.lhs) {
                    self.assigned.insert(*position);
                }
            }
            Stmt::Switch(switch, _) if !switch.1.cases.is_empty() => match last_link(&switch.0) {
                Expr::Property(property, position) => self.switches.push(mention(&property.2, *position)),
                Expr::Variable(variable, _, position) => self.switches.push(mention(&variable.1, *position)),
                _ => {}
            },
            // The library's walk leaves out the value of a `break`.
            Stmt::BreakLoop(Some(value), ..) => {
                value.walk(&mut Vec::new(), &mut |path: &[ASTNode]| {
                    if let Some(ASTNode::Expr(expr)) = path.last() {
                        self.visit_expression(expr);
                    }
                    true
                });
            }
            _ => {}
        }
    }

    fn visit_expression(&mut self, expr: &Expr) {
        match expr {
            Expr::FnCall(call, position) => self.visit_call(call, *position, false),
            Expr::MethodCall(call, position) => self.visit_call(call, *position, true),
            Expr::Property(property, position) => self.properties.push(mention(&property.2, *position)),
            Expr::StringConstant(text, position) => {
                self.words.insert(text.to_string());
                self.unfilled_texts.extend(text.contains("${").then_some(*position));
            }
            Expr::Dot(chain, ..)
                if let Expr::MethodCall(call, _) = &chain.rhs
                    && call.name == "contains"
                    && call.args.len() == 1 =>
            {
                self.visit_comparison(&chain.lhs, &call.args[0]);
            }
            Expr::Map(entries, _) => self.words.extend(entries.0.iter().map(|(key, _)| key.name.to_string())),
            Expr::Variable(variable, None, position) if variable.0.is_none() => {
                self.free_variables.push(mention(&variable.1, *position));
            }
            // A closure's own parameters, which follow those that it captures.
            Expr::Variable(variable, ..) => self.declared_variables.extend([variable.1.to_string()]),
            _ => {}
        }
    }

    fn visit_comparison(&mut self, subject: &Expr, literal: &Expr) {
        let (subject, is_property) = match last_link(subject) {
            Expr::Property(property, _) => (property.2.to_string(), true),
            Expr::FnCall(call, _) => (format!("{}()", call.name), false),
            _ => return,
        };
        let text = match literal {
            Expr::StringConstant(text, _) => Some(text.to_string()),
            Expr::IntegerConstant(..) | Expr::Array(..) => None,
            _ => return,
        };
        self.comparisons.push(Comparison { subject, is_property, text, position: literal.position() });
    }

    fn visit_call(&mut self, call: &FnCallExpr, position: Position, is_method: bool) {
        if let ("==" | "!=" | "contains", [one, other]) = (call.name.as_str(), call.args.as_slice()) {
            self.visit_comparison(one, other);
            self.visit_comparison(other, one);
        }
        if call.op_token.is_some() {
            return;
        }
        let literal = |arg: &Expr| match arg {
            Expr::StringConstant(text, position) => Some(mention(text, *position)),
            _ => None,
        };
        let literals = is_method.then_some(None).into_iter().chain(call.args.iter().map(literal)).collect();
        self.calls.push(CallSite { name: call.name.to_string(), position, is_method, literals });
    }
}
