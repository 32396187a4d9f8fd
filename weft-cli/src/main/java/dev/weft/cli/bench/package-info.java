/// `weft bench`: the workloads of `benchmarks/peers/WORKLOADS.md`, each doing what its namesake in
/// `benchmarks/peers/peer.c` does, through the library's public API.
@NullMarked
package dev.weft.cli.bench;

import org.jspecify.annotations.NullMarked;
