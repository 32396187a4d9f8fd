/// `weft check` and `weft offsets`, which look at how a file is built and read none of its data.
/// May depend on `dev.weft.cli.support` and the library.
@NullMarked
package dev.weft.cli.inspect;

import org.jspecify.annotations.NullMarked;
