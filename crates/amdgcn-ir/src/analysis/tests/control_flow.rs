use super::dice::{Lists, check};
use crate::analysis::{CfgInfo, Dominators, Graph, LoopError};

/// Whether no cycle is left without the edges that lead to a dominator.
fn is_reducible(graph: &Lists) -> bool {
    let forward = |(succs, from): (&Vec<u32>, u32)| {
        succs.iter().copied().filter(|&to| !graph.dominates(to, from)).collect()
    };
    let rest = Lists(graph.0.iter().zip(0..).map(forward).collect());
    let is_on_cycle =
        |&node: &u32| rest.successors(node).iter().any(|&succ| rest.reached(succ, None).contains(&node));
    !graph.reached(0, None).iter().any(is_on_cycle)
}

/// Returns whether the graph is reducible.
fn check_dominators(graph: &Lists) -> bool {
    let (tree, reachable) = (Dominators::new(graph), graph.reached(0, None));
    assert_eq!(tree.preorder().len(), reachable.len());
    for &above in &reachable {
        let avoiding = graph.reached(0, Some(above));
        for &below in &reachable {
            assert_eq!(tree.dominates(above, below), !avoiding.contains(&below));
            let mut ancestors = std::iter::successors(Some(above), |&node| tree.parent(node));
            assert_eq!(Some(tree.common(above, below)), ancestors.find(|&node| tree.dominates(node, below)));
        }
    }
    assert_eq!(tree.is_reducible(), is_reducible(graph));
    assert_eq!(matches!(CfgInfo::new(graph), Err(LoopError::Irreducible(_))), !tree.is_reducible());
    tree.is_reducible()
}

#[test]
fn dominators_of_any_graph_follow_the_definition() {
    check(5, |dice| !check_dominators(&dice.graph(24)));
}

#[test]
fn dominators_of_a_reducible_graph_follow_the_definition() {
    check(1, |dice| check_dominators(&dice.reducible_graph(30)));
}

#[test]
fn a_loop_is_all_that_reaches_a_latch_without_passing_the_header() {
    check(10, |dice| {
        let graph = dice.reducible_graph(14);
        let cfg = CfgInfo::new(&graph).unwrap();
        for &header in cfg.order() {
            let is_latch =
                |node: &u32| graph.successors(*node).contains(&header) && graph.dominates(header, *node);
            assert_eq!(cfg.is_header(header), cfg.order().iter().any(is_latch));
            for &node in cfg.order().iter().filter(|_| cfg.is_header(header)) {
                let is_member = node == header || graph.reached(node, Some(header)).iter().any(is_latch);
                assert_eq!(cfg.loop_contains(header, node), is_member);
                assert_eq!(cfg.loops_around(node).any(|around| around == header), is_member);
            }
        }
        cfg.order().iter().any(|&node| cfg.loops_around(node).count() > 1)
    });
}

#[test]
fn only_the_edges_to_a_dominator_lead_backwards() {
    check(3, |dice| {
        let graph = dice.reducible_graph(14);
        let cfg = CfgInfo::new(&graph).unwrap();
        for &from in cfg.order() {
            graph
                .successors(from)
                .iter()
                .for_each(|&to| assert_eq!(cfg.is_back_edge(from, to), graph.dominates(to, from)));
        }
        cfg.order().iter().any(|&node| cfg.is_header(node))
    });
}

#[test]
fn every_lane_of_a_block_comes_to_its_reconvergence_point() {
    check(2, |dice| {
        let graph = dice.reducible_graph(14);
        let (cfg, exit) = (CfgInfo::new(&graph).unwrap(), graph.node_count() as u32 - 1);
        for &node in cfg.order() {
            if let Some(origin) = cfg.reconverges_from(node) {
                assert!(
                    graph.dominates(origin, node) && !graph.reached(origin, Some(node)).contains(&exit),
                    "{node} in {graph:?}"
                );
            }
            let runs_once = graph.dominates(node, exit) && cfg.innermost_loop(node).is_none();
            assert_eq!(cfg.is_top_level(node), runs_once, "{node} in {graph:?}");
        }
        cfg.order().iter().any(|&node| cfg.preds(node).len() > 1 && cfg.reconverges_from(node).is_some())
    });
}

#[test]
fn the_blocks_of_a_break_follow_the_loop() {
    let cfg = CfgInfo::new(&Lists(vec![vec![1], vec![2, 3], vec![5], vec![4, 5], vec![1], vec![]])).unwrap();
    assert_eq!(cfg.order(), [0, 1, 3, 4, 2, 5]);
    assert_eq!(cfg.loop_exits(1).collect::<Vec<_>>(), [2, 5]);
    assert_eq!((cfg.reconverges_from(5), cfg.reconverges_from(4)), (Some(1), None));
}
