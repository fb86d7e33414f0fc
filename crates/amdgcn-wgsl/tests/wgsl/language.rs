//! Control flow, calls, pointers, arrays and memory layout, by what the code leaves in a buffer.

use crate::harness::check;

/// For a source whose work is in `fn test()`, which one lane runs.
#[track_caller]
fn check_one(source: &str, input: &[u32], expected: &[u32]) {
    check(&format!("{source}\n@compute @workgroup_size(1) fn main() {{ test(); }}"), input, expected);
}

#[test]
fn switches_and_loops_in_lanes_that_part() {
    let source = "
        fn classify(x: u32) -> u32 {
            var sum = 0u;
            loop {
                switch x + sum {
                    case 0, 1: { sum += 2; continue; }
                    case 7, default: { if x == 5 { return 99; } sum += 100; }
                    case 3: { sum += 10; if x == 3 { break; } sum += 10; }
                }
                continuing { sum += 1; break if sum > 9; }
            }
            return sum;
        }
        @compute @workgroup_size(6) fn main(@builtin(local_invocation_index) at: u32) {
            output[at] = classify(at);
        }";
    check(source, &[0], &[24, 104, 101, 11, 101, 99]);
}

#[test]
fn the_right_side_of_a_logical_operator_runs_only_if_needed() {
    let source = "
        var<private> calls = 10u;
        fn count() -> bool { calls++; return true; }
        fn test() {
            output[0] = u32(input[0] == 0 && count()) + u32(input[0] == 1 || count()) + u32(input[0] == 1 && count());
            output[1] = calls;
        }";
    check_one(source, &[1], &[2, 11]);
}

#[test]
fn pointers_reach_parts_that_are_chosen_at_run_time() {
    let source = "
        struct Parts { flags: array<bool, 3>, matrix: mat2x3f, last: u32 }
        fn bump(p: ptr<function, vec3f>, at: u32) { (*p)[at] += 5; }
        fn raise(p: ptr<function, Parts>, at: u32) { p.flags[at] = true; p.last = 7; }
        fn test() {
            var parts: Parts;
            raise(&parts, input[1]);
            var column = vec3f(1, 2, 3);
            bump(&column, input[1]);
            parts.matrix[input[0]] = column;
            parts.matrix[input[0]][input[0]] *= 2;
            for (var at = 0u; at < 3; at++) { output[at] = u32(parts.matrix[1][at]) + 100 * u32(parts.flags[at]); }
            output[3] = parts.last + u32(parts.matrix[0].z);
        }";
    check_one(source, &[1, 2], &[1, 4, 108, 7]);
}

#[test]
fn an_array_is_a_value_in_registers_and_in_scratch() {
    for count in [4, 300] {
        let source = format!(
            "alias Numbers = array<u32, {count}>;
            fn changed(numbers: Numbers, at: u32, value: u32) -> Numbers {{ var copy = numbers; copy[at] = value; return copy; }}
            fn fresh(at: u32) -> u32 {{ var numbers: Numbers; numbers[at] += 1; return numbers[at]; }}
            fn test() {{
                var numbers = changed(Numbers(), input[0], 5);
                let before = numbers;
                numbers = before;
                numbers[input[0]] = 6;
                let both = array(changed(before, 0, 7), changed(numbers, 0, 8));
                output[0] = before[input[0]];
                output[1] = both[input[1]][input[0]] + 10 * both[1 - input[1]][0];
                output[2] = fresh(input[0]) + fresh(input[0]);
                for (var round = 0; round < 3; round++) {{ var again: Numbers; again[input[0]]++; output[3] += again[3]; }}
            }}"
        );
        check_one(&source, &[3, 1], &[5, 76, 2, 3]);
    }
}

#[test]
fn an_array_larger_than_scratch_memory_is_assigned() {
    let source = "
        @group(0) @binding(2) var<storage, read_write> halves: array<array<vec4u, 4100>, 2>;
        fn test() {
            halves[1] = halves[0];
            output[0] = halves[1][4099].w;
        }";
    check_one(source, &Vec::from_iter(0..8 * 4100), &[4 * 4100 - 1]);
}

#[test]
fn constant_tables_are_filled_before_any_use() {
    let squares = Vec::from_iter((0..200).map(|n| format!("{}u", n * n))).join(", ");
    let source = format!(
        "const squares = array<u32, 200>({squares});
        const pairs = array(array(1, 2), array(3, 4));
        fn look(at: u32) -> u32 {{ return squares[at] + u32(pairs[at & 1][1]); }}
        fn test() {{
            if input[0] == 0 {{ output[0] = look(input[1]); }}
            output[1] = look(input[0]);
        }}"
    );
    check_one(&source, &[151, 2], &[0, 151 * 151 + 4]);
}

#[test]
fn an_index_out_of_bounds_stays_within_its_variable() {
    let source = "
        var<workgroup> shared_numbers: array<u32, 4>;
        var<workgroup> neighbour: array<u32, 4>;
        var<private> large: array<u32, 200>;
        fn test() {
            let far = i32(input[0]);
            var small = array(1u, 2, 3);
            var vector = vec3u(4, 5, 6);
            small[far] += 10; vector[far] += 10; large[far] = 7; shared_numbers[far] = 8;
            output[0] = small[2]; output[1] = vector.z; output[2] = large[199];
            output[3] = shared_numbers[3] + neighbour[0] + neighbour[3];
            output[4] = input[far] + 1;
            output[far] = 9;
        }";
    for far in [1000, -1i32 as u32] {
        check_one(source, &[far], &[13, 16, 7, 8, 1]);
    }
}

#[test]
fn an_element_out_of_bounds_does_not_spoil_its_neighbour() {
    let source = "
        @group(0) @binding(2) var<storage, read_write> copy: array<u32>;
        @compute @workgroup_size(3) fn main(@builtin(local_invocation_index) at: u32) {
            output[at] = input[at - 1] + 10 * input[at] + 100 * input[at + 1];
            output[3 + at] = copy[at - 1] + 10 * copy[at] + 100 * copy[at + 1];
        }";
    check(source, &[1, 2, 3], &[210, 321, 32, 210, 321, 32]);
}

#[test]
fn buffers_have_the_layout_of_the_specification() {
    let source = "
        struct Inner { @size(12) first: u32, halves: vec2h }
        struct Block { point: vec3u, after: u32, matrix: mat2x3f, inner: Inner, half: f16, rest: array<vec3u> }
        @group(0) @binding(2) var<storage, read_write> block: Block;
        fn test() {
            output[0] = block.after;
            output[1] = bitcast<u32>(block.matrix[1].y);
            output[2] = bitcast<u32>(block.inner.halves);
            output[3] = block.rest[input[1]].z;
            output[4] = arrayLength(&block.rest);
            output[5] = arrayLength(&input);
            block.half = 1.5;
            block.inner.halves.y = block.half * f16(input[2]);
            output[6] = bitcast<u32>(block.inner.halves);
        }";
    check_one(source, &Vec::from_iter(0..30), &[3, 9, 15, 26, 2, 30, 0x4200_000f]);
}

#[test]
fn immediates_binding_arrays_and_the_dispatch() {
    let source = "
        struct Constants { first: u32, pair: vec2u }
        struct Words { words: array<u32> }
        var<immediate> constants: Constants;
        @group(0) @binding(3) var<storage> buffers: binding_array<Words>;
        override scale = 2u;
        override lanes = scale + 2;
        @compute @workgroup_size(lanes)
        fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
            output[id.x] = buffers[id.x].words[1] * scale + constants.pair.y * groups.z;
        }";
    check(source, &[0, 1, 2, 100], &[102, 104, 300, 300]);
}
