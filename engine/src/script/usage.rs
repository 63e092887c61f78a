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

#[derive(Default)]
pub struct Usage {
    pub calls: Vec<CallSite>,
    pub properties: Vec<Mention>,
    /// Where a property is the target of an assignment.
    pub assigned: FxHashSet<Position>,
    /// Texts, map keys and assigned properties: what a name could be without being a typo.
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
            Stmt::Var(declaration, ..) => self.declared_variables.extend([declaration.0.name.to_string()]),
            Stmt::For(header, _) => {
                self.declared_variables
                    .extend([&header.0].into_iter().chain(&header.1).map(|name| name.name.to_string()));
            }
            Stmt::Share(variables) => {
                self.captured.extend(variables.iter().map(|(variable, _)| variable.name.to_string()))
            }
            Stmt::Assignment(assignment) => {
                if let Expr::Property(property, position) = last_link(&assignment.1.lhs) {
                    self.assigned.insert(*position);
                    self.words.extend((!assignment.0.is_op_assignment()).then(|| property.2.to_string()));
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
            Expr::StringConstant(text, _) => self.words.extend([text.to_string()]),
            Expr::Map(entries, _) => self.words.extend(entries.0.iter().map(|(key, _)| key.name.to_string())),
            Expr::Variable(variable, None, position) if variable.0.is_none() => {
                self.free_variables.push(mention(&variable.1, *position));
            }
            // A closure's own parameters, which follow those that it captures.
            Expr::Variable(variable, ..) => self.declared_variables.extend([variable.1.to_string()]),
            _ => {}
        }
    }

    fn visit_call(&mut self, call: &FnCallExpr, position: Position, is_method: bool) {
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
