/// The `weft` command's entry point. Each family of commands has a package below this one, and may
/// depend on `dev.weft.cli.support` and on the library's exported packages.
@NullMarked
package dev.weft.cli;

import org.jspecify.annotations.NullMarked;
