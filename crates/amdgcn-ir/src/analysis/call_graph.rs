//! Checks that a function's calls can all be inlined: one depth-first walk of the call graph.

use crate::{CalleeId, EntityMap, Error, Function, Inst, Module, Op};

/// The most instructions, values and blocks that the callees may add to one function.
const MOST_INLINED: u64 = 2_000_000;

impl Function {
    /// The function's calls, each with its callee.
    pub fn calls(&self) -> impl Iterator<Item = (Inst, CalleeId)> {
        self.all_insts().filter_map(|inst| match self.op(inst) {
            Op::Call(callee) => Some((inst, callee)),
            _ => None,
        })
    }
}

#[derive(Clone, Copy)]
enum Progress {
    Unseen,
    /// It is on the path of the walk, at this depth.
    Open(usize),
    /// Its size with all its calls inlined.
    Done(u64),
}

struct Frame<'m> {
    function: &'m Function,
    /// The calls that have not been added to `size`, the next one last.
    calls: Vec<(Inst, CalleeId)>,
    size: u64,
}

impl<'m> Frame<'m> {
    fn new(function: &'m Function, size: usize) -> Self {
        let mut calls: Vec<_> = function.calls().collect();
        calls.reverse();
        Self { function, calls, size: size as u64 }
    }
}

/// Refuses recursion, calls that do not fit their callee, and a tree of calls that is too large. The error stands
/// at the call in `root` that leads to the fault.
pub fn check_calls(module: &Module, root: &Function) -> Result<(), Error> {
    let mut progress = EntityMap::filled(module.callees.len(), Progress::Unseen);
    let mut path = vec![Frame::new(root, 0)];
    while let Some(&(outermost, _)) = path[0].calls.last() {
        let fault = |cause: String| Err(Error::at(root.location(outermost), cause));
        let depth = path.len() - 1;
        let frame = &mut path[depth];
        let Some(&(call, id)) = frame.calls.last() else {
            let size = frame.size;
            path.pop();
            path[depth - 1].calls.last().into_iter().for_each(|&(_, id)| progress[id] = Progress::Done(size));
            continue;
        };
        let Some(callee) = module.callees.get(id).filter(|callee| fits(frame.function, call, callee)) else {
            return fault(format!("a call in `{}` does not fit any callable function", frame.function.name));
        };
        match progress[id] {
            Progress::Unseen => {
                progress[id] = Progress::Open(path.len());
                path.push(Frame::new(
                    callee,
                    callee.inst_count() + callee.value_count() + callee.block_count(),
                ));
            }
            Progress::Open(start) => return fault(recursion(&path[start..])),
            Progress::Done(size) if frame.size + size > MOST_INLINED => {
                return fault(format!("inlining would add more than {MOST_INLINED} instructions and values"));
            }
            Progress::Done(size) => {
                frame.size += size;
                frame.calls.pop();
            }
        }
    }
    Ok(())
}

fn fits(caller: &Function, call: Inst, callee: &Function) -> bool {
    let params = callee.params.iter().flat_map(|param| &param.values).map(|&value| callee.ty(value));
    let returns = callee.returns.iter().flat_map(|part| (0..part.lanes).map(|_| part.ty));
    caller.operands(call).iter().map(|&value| caller.ty(value)).eq(params)
        && caller.results(call).map(|value| caller.ty(value)).eq(returns)
}

fn recursion(cycle: &[Frame<'_>]) -> String {
    const MOST_NAMED: usize = 16;
    let name = |frame: &Frame<'_>| format!("`{}`", frame.function.name.escape_debug());
    let mut names: Vec<_> = cycle.iter().take(MOST_NAMED).map(name).collect();
    names.extend((cycle.len() > MOST_NAMED).then(|| "...".to_owned()));
    format!("recursion is not supported: {} -> {}", names.join(" -> "), name(&cycle[0]))
}
