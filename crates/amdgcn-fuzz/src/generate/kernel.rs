//! What only kernels have: work-item ids, hidden arguments and the dispatch packet.

use super::generator::Generator;
use super::tables::Needs::Nothing;
use super::tables::Row;
use super::values::pick;

#[rustfmt::skip]
pub const LAUNCH: &[Row] = &[
    (3, Nothing, &["i32"], "call T @@{workitem|workgroup}.id.{x|y|z}()"),
    (2, Nothing, &["i16", "i32"], "ptr addrspace(4): call ptr addrspace(4) @@implicitarg.ptr(); ptr addrspace(4): getelementptr inbounds i8, ptr addrspace(4) ^0, i64 {0|4|8|12|16|40|48|56|64}; load T, ptr addrspace(4) ^1, align 4"),
    (1, Nothing, &["i16"], "ptr addrspace(4): call ptr addrspace(4) @@implicitarg.ptr(); ptr addrspace(4): getelementptr inbounds i8, ptr addrspace(4) ^0, i64 {14|18|22}; load T, ptr addrspace(4) ^1, align 2"),
    (1, Nothing, &["i16", "i32"], "ptr addrspace(4): call ptr addrspace(4) @@dispatch.ptr(); ptr addrspace(4): getelementptr inbounds i8, ptr addrspace(4) ^0, i64 {4|8|12|16|20}; load T, ptr addrspace(4) ^1, align 4"),
    (1, Nothing, &["i64"], "call T @@dispatch.id()"),
];

impl Generator {
    /// All of a kernel's arguments are uniform, so its first divergent values come from the work-item's id.
    pub(super) fn start_kernel(&mut self) {
        self.program.params.iter_mut().for_each(|param| param.inreg = false);
        self.scope.iter_mut().for_each(|value| value.is_uniform = true);
        let most = pick(&mut self.rng, &[0, 32, 64, 256]);
        self.program
            .attributes
            .extend((most > 0).then(|| format!("\"amdgpu-flat-work-group-size\"=\"1,{most}\"")));
        let id = self.expand("i32", "call T @@workitem.id.{x|x|y}(); {add|xor|mul} T ^0, ~T");
        let float = self.expand("float", &format!("uitofp i32 {id} to T; fmul T ^0, ~T"));
        self.reads_only_uniform = false;
        self.offer(id, "i32");
        self.offer(float, "float");
    }
}
