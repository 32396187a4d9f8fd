package dev.weft.comm;

import java.util.Arrays;

/// A communicator's ranks laid out on a Cartesian grid, in row-major order. It is an immutable
/// view: messages go through the communicator, with the ranks that the grid gives. [Comm#grid]
/// makes one.
public final class Grid {
  private final Comm comm;
  private final int[] dimensions;
  private final boolean[] periodic;

  /// This rank's neighbours along one axis. Each is [Comm#PROC_NULL] beyond an edge.
  ///
  /// @param source the rank that shifts its data to this one
  /// @param destination the rank that this one shifts its data to
  public record Shift(int source, int destination) {}

  private Grid(Comm comm, int[] dimensions, boolean[] periodic) {
    this.comm = comm;
    this.dimensions = dimensions;
    this.periodic = periodic;
  }

  static Grid of(Comm comm, int[] wanted) {
    return new Grid(comm, balance(comm.size(), wanted), new boolean[wanted.length]);
  }

  /// Replaces each 0 in `dimensions` so that the product is `ranks`. The new extents are as close
  /// to each other as they can be, largest first.
  public static int[] balance(int ranks, int... dimensions) {
    int rest = ranks;
    for (int extent : dimensions) {
      rest = extent == 0 ? rest : extent > 0 && rest % extent == 0 ? rest / extent : 0;
    }
    int[] free = new int[(int) Arrays.stream(dimensions).filter(extent -> extent == 0).count()];
    if (rest < 1 || !factor(rest, rest, free, 0)) {
      throw new CommException(
          ErrorClass.DIMS,
          "%d ranks do not fill a grid of %s".formatted(ranks, Arrays.toString(dimensions)));
    }
    var chosen = Arrays.stream(free).iterator();
    return Arrays.stream(dimensions)
        .map(extent -> extent == 0 ? chosen.nextInt() : extent)
        .toArray();
  }

  /// Fills `factors` from `at` on with a product of `rest`, each as small as it can be.
  private static boolean factor(int rest, int most, int[] factors, int at) {
    if (at == factors.length || rest == 1) {
      Arrays.fill(factors, at, factors.length, 1);
      return rest == 1;
    }
    for (long factor = 2; factor <= Math.min(rest, most); factor++) {
      factors[at] = (int) factor;
      if (rest % factor == 0 && factor(rest / factors[at], factors[at], factors, at + 1)) {
        return true;
      }
    }
    return false;
  }

  /// This grid, wrapped around along the given axes.
  public Grid periodic(int... axes) {
    boolean[] wrapped = periodic.clone();
    Arrays.stream(axes).forEach(axis -> wrapped[checked(axis)] = true);
    return new Grid(comm, dimensions, wrapped);
  }

  /// Whether the grid wraps around along an axis.
  public boolean isPeriodic(int axis) {
    return periodic[checked(axis)];
  }

  /// The extent along each axis.
  public int[] dimensions() {
    return dimensions.clone();
  }

  /// The calling rank's coordinates.
  public int[] coordinates() {
    return coordinates(comm.rank());
  }

  /// A rank's coordinates.
  public int[] coordinates(int rank) {
    if (rank < 0 || rank >= comm.size()) {
      throw comm.context.error(ErrorClass.RANK, "%s has no rank %d".formatted(this, rank));
    }
    int[] coordinates = new int[dimensions.length];
    int rest = rank;
    for (int axis = dimensions.length - 1; axis >= 0; axis--) {
      coordinates[axis] = rest % dimensions[axis];
      rest /= dimensions[axis];
    }
    return coordinates;
  }

  /// The rank at some coordinates, or [Comm#PROC_NULL] beyond an edge that does not wrap.
  public int rank(int... coordinates) {
    if (coordinates.length != dimensions.length) {
      throw comm.context.error(
          ErrorClass.DIMS, "%s has no point %s".formatted(this, Arrays.toString(coordinates)));
    }
    int rank = 0;
    for (int axis = 0; axis < dimensions.length; axis++) {
      int inside = Math.floorMod(coordinates[axis], dimensions[axis]);
      if (inside != coordinates[axis] && !periodic[axis]) {
        return Comm.PROC_NULL;
      }
      rank = rank * dimensions[axis] + inside;
    }
    return rank;
  }

  /// The calling rank's neighbours when data moves `distance` places along an axis.
  public Shift shift(int axis, int distance) {
    return new Shift(neighbour(checked(axis), -(long) distance), neighbour(axis, distance));
  }

  /// The calling rank's part when `length` indices are split evenly along an axis.
  public Share share(int axis, long length) {
    return Share.of(length, dimensions[checked(axis)], coordinates()[axis]);
  }

  /// A new communicator of the ranks that differ from this one only along the given axes, such as
  /// its row or its column. Collective.
  public Comm sub(int... axes) {
    int[] corner = coordinates();
    Arrays.stream(axes).forEach(axis -> corner[checked(axis)] = 0);
    return comm.split(rank(corner), 0);
  }

  @Override
  public String toString() {
    return "Grid" + Arrays.toString(dimensions);
  }

  private int neighbour(int axis, long distance) {
    int[] point = coordinates();
    long place = point[axis] + distance;
    point[axis] = Math.floorMod(place, dimensions[axis]);
    return point[axis] == place || periodic[axis] ? rank(point) : Comm.PROC_NULL;
  }

  private int checked(int axis) {
    if (axis < 0 || axis >= dimensions.length) {
      throw comm.context.error(ErrorClass.DIMS, "%s has no axis %d".formatted(this, axis));
    }
    return axis;
  }
}
