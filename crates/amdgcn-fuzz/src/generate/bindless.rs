//! Reads through descriptors that differ between lanes: as they are, and in the waterfall loops that Mesa writes.

use super::generator::Generator;
use crate::program::{Exit, Phi};

/// A waterfall loop whose body is being emitted.
struct OpenLoop {
    header: usize,
    latch: usize,
    /// The first lane's address.
    first: String,
}

impl Generator {
    pub(super) fn bindless(&mut self) {
        self.wants_uniform = self.one_in(6);
        let image = self.expand("i32", "and $T, 3; mul T ^0, 96; add T ^1, %near; and T ^2, -4");
        let sampler = self.expand("i32", &format!("{{add T {image}, {{32|80|-16|2048}}|and $T, 48}}"));
        // What is made inside a loop is out of scope after it.
        let [u, v] = [(); 2].map(|()| self.variable("float"));
        let mut addresses = [image, sampler];
        let mut loops = Vec::new();
        for address in addresses.iter_mut().take(self.rng.usize(..3)) {
            let open = self.open_waterfall(address);
            address.clone_from(&open.first);
            loops.push(open);
        }
        let [image, sampler] =
            [("<8 x i32>", &addresses[0]), ("<4 x i32>", &addresses[1])].map(|(ty, address)| {
                let pointer = format!("ptr addrspace(6): inttoptr i32 {address} to ptr addrspace(6)");
                self.expand(ty, &format!("{pointer}; load T, ptr addrspace(6) ^0, align 4"))
            });
        // Arithmetic on a descriptor keeps Mesa's loop.
        let sampler = if self.one_in(4) {
            self.expand("<4 x i32>", &format!("and T {sampler}, splat (i32 -2)"))
        } else {
            sampler
        };
        let descriptors = format!("<8 x i32> {image}, <4 x i32> {sampler}");
        let call = format!(
            "call T @@image.sample.lz.2d(i32 1, T {u}, T {v}, {descriptors}, i1 false, i32 0, i32 0)"
        );
        let texel = self.expand("float", &call);
        let texel = loops.into_iter().rev().fold(texel, |texel, open| self.close_waterfall(&open, texel));
        self.reads_only_uniform = false;
        self.offer(texel, "float");
    }

    fn open_waterfall(&mut self, address: &str) -> OpenLoop {
        let [header, body, latch] = [(); 3].map(|()| self.label());
        self.follow(Exit::Jump(header), header);
        let copy = self.opaque(address);
        let first = self.emit("i32", format!("call i32 @llvm.amdgcn.readfirstlane(i32 {copy})"));
        let matches = self.emit("i1", format!("icmp eq i32 {address}, {first}"));
        self.follow(Exit::Branch(matches, [body, latch]), body);
        OpenLoop { header, latch, first }
    }

    /// Returns the name of `texel` after the loop.
    fn close_waterfall(&mut self, open: &OpenLoop, texel: String) -> String {
        let (body, exit) = (self.block().label, self.label());
        self.follow(Exit::Jump(open.latch), open.latch);
        let [texel, done] =
            [("float", "undef", texel), ("i32", "0", "-1".into())].map(|(ty, skipped, own)| {
                let (name, incoming) = (self.fresh_name(), vec![(open.header, skipped.into()), (body, own)]);
                self.block().phis.push(Phi { name: name.clone(), ty, incoming });
                name
            });
        let flag = self.opaque(&done);
        let leaves = self.emit("i1", format!("icmp ne i32 {flag}, 0"));
        self.follow(Exit::Branch(leaves, [exit, open.header]), exit);
        texel
    }

    fn opaque(&mut self, value: &str) -> String {
        self.emit("i32", format!("call i32 asm sideeffect \"\", \"=v,0\"(i32 {value})"))
    }

    /// Ends the block and starts `next`, with all that is in scope.
    pub(super) fn follow(&mut self, exit: Exit, next: usize) {
        self.block().exit = exit;
        self.program.blocks.push(crate::program::Block { label: next, ..Default::default() });
    }
}
