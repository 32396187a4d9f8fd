/// `weft run`: compiles and starts a user's program in this JVM. May depend on
/// `dev.weft.cli.support`.
@NullMarked
package dev.weft.cli.run;

import org.jspecify.annotations.NullMarked;
