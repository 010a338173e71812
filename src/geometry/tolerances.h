#pragma once

// Every tolerance of the geometry stages, in map units unless named otherwise.
//
// Sloppy input is dealt with once: planes that are meant to be the same become the same (kWeldDistance),
// and brushes that are meant to touch do (kContactDistance). After that, cutting is all but exact
// (kOnPlane), so a polygon and the cell that it bounds can never disagree about a thin piece.
namespace mapc {

/// A point this near a plane lies on it. Far above the rounding of doubles at the edge of the world.
inline constexpr double kOnPlane = 1e-5;

/// A side whose corners are all this near a larger side's plane takes that plane. Hammer saves six
/// digits, which moves a point by up to 0.009 within 10,000 units of the origin.
inline constexpr double kWeldDistance = 0.02;

/// Surfaces this near each other touch: nothing between them is exposed. A brush and its neighbour may each
/// have moved by kWeldDistance, and the engine keeps moving things 1/32 off any surface.
inline constexpr double kContactDistance = 0.05;

/// The cosine above which two planes may count as one: 1.1 degrees.
inline constexpr double kParallelCosine = 0.9998;

/// An opening narrower than this is a rounding gap between brushes: no leak passes it.
inline constexpr double kNarrowestOpening = 0.1;

/// Inside a sealed map even slivers of leaves keep their portals, down to where floats cannot tell two sides apart.
inline constexpr double kNarrowestPortal = 0.004;

/// Face corners this near each other become one vertex, and a vertex this near an edge joins it.
inline constexpr double kVertexDistance = 0.03;

/// How far a vertex may stray from the line through its neighbours and still not be a corner.
inline constexpr double kCollinearDistance = 1e-3;

/// The half-width of the square that stands for a whole plane. Well outside any engine's coordinates.
inline constexpr double kWorldExtent = 262144;

}  // namespace mapc
