/// `weft diff`. May depend on `dev.weft.cli.support` and the library.
@NullMarked
package dev.weft.cli.diff;

import org.jspecify.annotations.NullMarked;
