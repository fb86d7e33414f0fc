//! Image reads in the shapes that are moved or copied: on both sides of a branch, behind another read, and in counted loops.

use super::generator::Generator;
use super::tables::FLOAT;
use crate::program::{Exit, Phi};

impl Generator {
    pub(super) fn sampling(&mut self) {
        self.wants_uniform = false;
        match self.rng.u8(..4) {
            0 => self.bindless(),
            1 => self.guarded_reads(),
            _ => self.sampling_loop(),
        }
    }

    /// The text of a read of one channel.
    fn read(&mut self, u: &str) -> String {
        let (v, image) = (self.variable("float"), "<8 x i32> %image");
        if self.rng.bool() {
            let x = self.emit("i32", format!("fptoui float {u} to i32"));
            return format!(
                "call float @llvm.amdgcn.image.load.2d(i32 1, i32 {x}, i32 %lane, {image}, i32 0, i32 0)"
            );
        }
        let form = if self.one_in(3) { "sample" } else { "sample.lz" };
        let tail = format!("{image}, <4 x i32> %buffer, i1 false, i32 0, i32 0");
        format!("call float @llvm.amdgcn.image.{form}.2d(i32 1, float {u}, float {v}, {tail})")
    }

    /// Stores `value` in a private array at `index`, and gives the text that loads it again.
    fn through_array(&mut self, index: &str, value: &str) -> String {
        let place = self
            .emit("ptr addrspace(5)", format!("getelementptr float, ptr addrspace(5) %heap, i32 {index}"));
        self.emit("void", format!("store float {value}, ptr addrspace(5) {place}"));
        format!("load float, ptr addrspace(5) {place}")
    }

    /// Now and then, a store to what the reads may find.
    fn disturb(&mut self) {
        if self.one_in(5) {
            self.expand(
                "void",
                "call void @@image.store.2d($float, i32 1, i32 0, i32 %lane, <8 x i32> %image, i32 0, i32 0)",
            );
        }
    }

    fn guarded_reads(&mut self) {
        let [first, second] = [(); 2].map(|()| {
            let u = self.variable("float");
            self.read(&u)
        });
        let decider = self.emit("float", first);
        let condition = self.expand("i1", &format!("i32: bitcast float {decider} to i32; trunc i32 ^0 to T"));
        let [then, otherwise, join] = [(); 3].map(|()| self.label());
        self.follow(Exit::Branch(condition, [then, otherwise]), then);
        self.disturb();
        let mut incoming = vec![(then, self.emit("float", second.clone()))];
        self.follow(Exit::Jump(join), otherwise);
        self.disturb();
        let other = if self.rng.bool() { self.emit("float", second) } else { decider };
        incoming.push((otherwise, self.emit("float", format!("fneg float {other}"))));
        self.follow(Exit::Jump(join), join);
        let name = self.fresh_name();
        self.block().phis.push(Phi { name: name.clone(), ty: "float", incoming });
        self.reads_only_uniform = false;
        self.offer(name, "float");
    }

    /// A loop of a constant number of trips, tested at its top or its bottom, which may hold another.
    fn sampling_loop(&mut self) {
        let (start, entry) = (self.variable("float"), self.block().label);
        let trips = if self.one_in(3) { self.rng.u8(33..42) } else { self.rng.u8(..5) };
        let [header, body, exit] = [(); 3].map(|()| self.label());
        self.follow(Exit::Jump(header), header);
        let position = self.program.blocks.len() - 1;
        let [counter, sum, older] = [(); 3].map(|()| self.fresh_name());
        let goes_on = self.emit("i1", format!("icmp ult i32 {counter}, {trips}"));
        let (is_tested_first, outside) = (self.rng.bool(), self.scope.len());
        let test = |onward| Exit::Branch(goes_on.clone(), [onward, exit]);
        self.follow(if is_tested_first { test(body) } else { Exit::Jump(body) }, body);
        self.reads_only_uniform = false;
        self.offer(older.clone(), "float");
        match self.rng.u8(..6) {
            0 if trips < 5 => self.sampling_loop(),
            1 => self.row_of(FLOAT),
            _ => {}
        }
        let u = self.emit("float", format!("uitofp i32 {counter} to float"));
        let texel = if self.one_in(4) { self.through_array(&counter, &u) } else { self.read(&u) };
        let texel = self.emit("float", texel);
        let next_sum = self.emit("float", format!("fadd float {older}, {texel}"));
        let next = self.emit("i32", format!("add i32 {counter}, 1"));
        let latch = self.block().label;
        let phis = [
            (counter, "i32", "0".into(), next),
            (sum.clone(), "float", start, next_sum),
            (older.clone(), "float", "1.0".into(), sum.clone()),
        ];
        self.program.blocks[position].phis.extend(phis.map(|(name, ty, first, later)| Phi {
            name,
            ty,
            incoming: vec![(entry, first), (latch, later)],
        }));
        self.follow(if is_tested_first { Exit::Jump(header) } else { test(header) }, exit);
        self.scope.truncate(outside);
        self.reads_only_uniform = false;
        self.offer(sum, "float");
        self.offer(older, "float");
    }
}
