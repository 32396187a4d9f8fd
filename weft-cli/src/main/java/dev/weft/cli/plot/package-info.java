/// `weft plot`. May depend on `dev.weft.cli.support`, on `dev.weft.cli.dump` for dates, and on the
/// library. Only this package uses AWT and JFreeChart.
@NullMarked
package dev.weft.cli.plot;

import org.jspecify.annotations.NullMarked;
