//! The strongly connected components of a graph, by Tarjan's algorithm, without using the call stack.
//!
//! Invariant: `open` holds the nodes whose component is not yet closed, in the order found. Cost: nodes + edges.

use std::ops::Range;

/// The nodes that can be reached from node 0, with each component before those that it leads to.
pub(crate) struct Components {
    pub order: Vec<u32>,
    /// Where each component stands in `order`, from the last to the first.
    pub spans: Vec<Range<usize>>,
}

impl Components {
    /// `successor(node, i)` is where a node's `i`th edge leads.
    pub fn of(nodes: usize, successor: impl Fn(usize, usize) -> Option<u32>) -> Self {
        const DONE: u32 = u32::MAX;
        let mut lowest = vec![0; nodes];
        let (mut open, mut order, mut spans) = (vec![0u32], Vec::new(), Vec::new());
        // Each frame holds a node, its next edge, and its place in `open`, which serves as its index.
        let mut frames = vec![(0u32, 0, 1u32)];
        lowest[0] = 1;
        while let Some((node, edge, index)) = frames.last_mut() {
            let node = *node as usize;
            match successor(node, *edge) {
                Some(to) if lowest[to as usize] == 0 => {
                    open.push(to);
                    lowest[to as usize] = open.len() as u32;
                    frames.push((to, 0, open.len() as u32));
                }
                Some(to) => {
                    lowest[node] = lowest[node].min(lowest[to as usize]);
                    *edge += 1;
                }
                None => {
                    if lowest[node] == *index {
                        let component = &mut open[*index as usize - 1..];
                        // The order of discovery keeps neighbours together, and so keeps elimination sparse.
                        component.sort_unstable_by_key(|&node| std::cmp::Reverse(node));
                        component.iter().for_each(|&node| lowest[node as usize] = DONE);
                        spans.push(order.len()..order.len() + component.len());
                        order.extend(open.drain(*index as usize - 1..));
                    }
                    frames.pop();
                }
            }
        }
        order.reverse();
        spans.iter_mut().for_each(|span| *span = order.len() - span.end..order.len() - span.start);
        Self { order, spans }
    }
}
