//! From the tree to SPIR-V. Nothing here tracks sections, capabilities or the order of anything.

use std::collections::HashMap;

use spvld::{
    Input, TargetEnv,
    builder::{Block, Body, Builder, Function, SelectionControl, Type, Value},
};

use crate::{
    Result,
    platform::Platform,
    syntax::{Expr, Item},
};

pub fn compile(file: &str, items: &[Item<'_>], target: TargetEnv) -> Result<Input> {
    let mut builder = Builder::new(file, target);
    let platform = Platform::set_up(&mut builder);
    let float = builder.type_float(32, None);
    let mut functions = HashMap::new();
    for item in items {
        let parameters = vec![float; item.parameters.len()];
        let function = builder.declare_function(item.name, float, &parameters);
        if functions.insert(item.name, function).is_some() {
            return Err(format!("`{}` is declared twice", item.name).into());
        }
    }
    for item in items {
        let function = functions[item.name];
        let Some(expression) = &item.body else {
            builder.import(function, item.name);
            continue;
        };
        let mut body = builder.body(function);
        let names = item.parameters.iter().enumerate();
        let scope = names.map(|(at, &name)| (name, body.parameter(at))).collect();
        let mut compiler = Compiler { body, platform, float, functions: &functions, scope };
        let result = compiler.expression(expression)?;
        compiler.body.return_value(result);
        if item.is_kernel {
            platform.add_entry_point(&mut builder, item.name, function);
        } else {
            builder.export(function, item.name);
        }
    }
    Ok(builder.into_input()?)
}

/// Compiles one function.
struct Compiler<'a> {
    body: Body<'a>,
    platform: Platform,
    float: Type,
    functions: &'a HashMap<&'a str, Function>,
    /// The innermost name is last.
    scope: Vec<(&'a str, Value)>,
}

impl<'a> Compiler<'a> {
    fn expression(&mut self, expression: &Expr<'a>) -> Result<Value> {
        match expression {
            Expr::Number(number) => Ok(self.body.constant(self.float, *number)),
            Expr::Name(name) => {
                let found = self.scope.iter().rfind(|(other, _)| other == name);
                Ok(found.ok_or_else(|| format!("unknown name `{name}`"))?.1)
            }
            Expr::Call(name, arguments) => self.call(name, arguments),
            Expr::Binary(operator, operands) => self.binary(operator, operands),
            Expr::If(parts) => self.choice(parts),
            Expr::Let(name, parts) => {
                let value = self.expression(&parts[0])?;
                self.with_name(name, value, &parts[1])
            }
            Expr::Sum(name, parts) => self.sum(name, parts),
        }
    }

    fn with_name(&mut self, name: &'a str, value: Value, inner: &Expr<'a>) -> Result<Value> {
        self.scope.push((name, value));
        let result = self.expression(inner);
        self.scope.pop();
        result
    }

    fn binary(&mut self, operator: &str, [left, right]: &[Expr<'a>; 2]) -> Result<Value> {
        let (left, right) = (self.expression(left)?, self.expression(right)?);
        let instruction = match operator {
            "+" => Body::f_add,
            "-" => Body::f_sub,
            "*" => Body::f_mul,
            _ => Body::f_div,
        };
        Ok(instruction(&mut self.body, self.float, left, right))
    }

    fn call(&mut self, name: &str, arguments: &[Expr<'a>]) -> Result<Value> {
        let arguments: Result<Vec<_>> = arguments.iter().map(|e| self.expression(e)).collect();
        let result = match self.functions.get(name) {
            Some(&function) => Some(self.body.call(function, &arguments?)),
            None => self.platform.call_built_in(&mut self.body, name, &arguments?),
        };
        Ok(result.ok_or_else(|| format!("no function `{name}` takes these arguments"))?)
    }

    fn less(&mut self, left: Value, right: Value) -> Value {
        let boolean = self.body.type_bool();
        self.body.f_ord_less_than(boolean, left, right)
    }

    fn choice(&mut self, [left, right, yes, no]: &[Expr<'a>; 4]) -> Result<Value> {
        let (left, right) = (self.expression(left)?, self.expression(right)?);
        let condition = self.less(left, right);
        let [if_yes, if_no, after] = [(); 3].map(|()| self.body.new_block());
        self.body.selection_merge(after, SelectionControl::None);
        self.body.branch_conditional(condition, if_yes, if_no, &[]);
        let incoming = [self.arm(if_yes, yes, after)?, self.arm(if_no, no, after)?];
        self.body.select_block(after);
        Ok(self.body.phi(self.float, &incoming))
    }

    /// The arm's value, and the block in which it ends.
    fn arm(&mut self, start: Block, expression: &Expr<'a>, after: Block) -> Result<(Value, Block)> {
        self.body.select_block(start);
        let value = self.expression(expression)?;
        self.body.branch(after);
        Ok((value, self.body.current_block()))
    }

    /// The counter is an `OpPhi`; the total is a variable, added in the middle of the function.
    fn sum(&mut self, name: &'a str, [limit, term]: &[Expr<'a>; 2]) -> Result<Value> {
        let (float, limit) = (self.float, self.expression(limit)?);
        let [zero, one] = [0.0, 1.0].map(|number| self.body.constant(float, number));
        let total = self.body.local_variable(float);
        self.body.store(total, zero, &[]);
        let before = self.body.current_block();
        let [header, work, next, after] = [(); 4].map(|()| self.body.new_block());
        self.body.branch(header);

        self.body.select_block(header);
        self.body.loop_merge(after, next, &[]);
        let counter = self.body.phi(float, &[(zero, before)]);
        let goes_on = self.less(counter, limit);
        self.body.branch_conditional(goes_on, work, after, &[]);

        self.body.select_block(work);
        let term = self.with_name(name, counter, term)?;
        let so_far = self.body.load(float, total, &[]);
        let with_term = self.body.f_add(float, so_far, term);
        self.body.store(total, with_term, &[]);
        self.body.branch(next);

        self.body.select_block(next);
        let advanced = self.body.f_add(float, counter, one);
        self.body.add_incoming(counter, advanced, next);
        self.body.branch(header);

        self.body.select_block(after);
        Ok(self.body.load(float, total, &[]))
    }
}
