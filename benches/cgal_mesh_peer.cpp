// Times CGAL on an STL file that is already in memory, and prints the milliseconds and a value to compare.
//
//   cgal_mesh_peer FILE           counts the pairs of faces that intersect
//   cgal_mesh_peer FILE closest   sums the squared distances to the points on stdin, with the tree already built

#include <CGAL/AABB_face_graph_triangle_primitive.h>
#include <CGAL/AABB_traits.h>
#include <CGAL/AABB_tree.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/self_intersections.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/boost/graph/IO/STL.h>

#include <chrono>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <vector>

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Point = Kernel::Point_3;
using Mesh = CGAL::Surface_mesh<Point>;
using Tree = CGAL::AABB_tree<CGAL::AABB_traits<Kernel, CGAL::AABB_face_graph_triangle_primitive<Mesh>>>;

template <class Work>
void report(Work work) {
  const auto start = std::chrono::steady_clock::now();
  const double value = work();
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
  std::printf("%f %.17g\n", spent.count(), value);
}

int main(int count, char** arguments) {
  Mesh mesh;
  if (count < 2 || !CGAL::IO::read_STL(arguments[1], mesh)) {
    return 1;
  }
  if (count == 2) {
    report([&] {
      std::vector<std::pair<Mesh::Face_index, Mesh::Face_index>> pairs;
      CGAL::Polygon_mesh_processing::self_intersections(mesh, std::back_inserter(pairs));
      return static_cast<double>(pairs.size());
    });
    return 0;
  }
  const std::vector<Point> points{std::istream_iterator<Point>(std::cin), {}};
  const Tree tree(faces(mesh).first, faces(mesh).second, mesh);
  // The first query builds the tree and its hints.
  tree.squared_distance(points.front());
  report([&] {
    double total = 0;
    for (const Point& point : points) {
      total += tree.squared_distance(point);
    }
    return total;
  });
}
