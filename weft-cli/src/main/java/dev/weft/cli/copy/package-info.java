/// `weft copy`. May depend on `dev.weft.cli.support` and the library.
@NullMarked
package dev.weft.cli.copy;

import org.jspecify.annotations.NullMarked;
