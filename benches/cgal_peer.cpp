// Casts rays at a mesh with CGAL and simdjson, as a yardstick. compare.py builds and runs it.
//
//   cgal_peer kernel|tuned REPEATS < request.json
//
// kernel  the usual exact program: every coordinate is a rational in CGAL's lazy exact kernel.
// tuned   coordinates are scaled to integers that doubles hold, so that CGAL's quick exact predicates apply, and
//         only hit points are rational. It prints null for input that does not fit.
//
// It prints the hit count and the least CPU time from JSON text to exact hit points.
#include <CGAL/version_macros.h>
#include <CGAL/AABB_tree.h>
#if CGAL_VERSION_NR >= 1060000000
#include <CGAL/AABB_traits_3.h>
#include <CGAL/AABB_triangle_primitive_3.h>
template <class K, class I>
using Tree = CGAL::AABB_tree<CGAL::AABB_traits_3<K, CGAL::AABB_triangle_primitive_3<K, I>>>;
#else
#include <CGAL/AABB_traits.h>
#include <CGAL/AABB_triangle_primitive.h>
template <class K, class I>
using Tree = CGAL::AABB_tree<CGAL::AABB_traits<K, CGAL::AABB_triangle_primitive<K, I>>>;
#endif
#include <CGAL/Exact_predicates_exact_constructions_kernel.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <simdjson.h>

#include <ctime>
#include <iostream>

using Lazy = CGAL::Exact_predicates_exact_constructions_kernel;
using Quick = CGAL::Exact_predicates_inexact_constructions_kernel;
using Face = std::array<uint32_t, 3>;
using Hits = std::vector<std::array<mpq_class, 3>>;
namespace json = simdjson::ondemand;

// digits / 10^places. The workloads have at most 17 significant digits.
struct Decimal {
  long digits = 0;
  int places = 0;
};
using Triple = std::array<Decimal, 3>;

static Decimal read_decimal(json::value value) {
  if (value.type() != json::json_type::string) return {int64_t(value), 0};
  const std::string_view text = value.get_string();
  Decimal number;
  bool after_point = false;
  for (size_t at = text[0] == '-'; at < text.size(); ++at) {
    if (text[at] == '.') {
      after_point = true;
    } else if (text[at] == 'e') {
      number.places -= std::stoi(std::string(text.substr(at + 1)));
      break;
    } else {
      number.digits = number.digits * 10 + (text[at] - '0');
      number.places += after_point;
    }
  }
  if (text[0] == '-') number.digits = -number.digits;
  return number;
}

struct Request {
  std::vector<Triple> vertices, origins, directions;
  std::vector<Face> faces;
  int most_places = 0;

  explicit Request(json::document document) {
    for (json::value vertex : document["vertices"]) vertices.push_back(read_triple(vertex));
    for (json::value corners : document["triangles"]) {
      auto corner = faces.emplace_back().begin();
      for (uint64_t index : corners) *corner++ = index;
    }
    for (json::object ray : document["rays"]) {
      origins.push_back(read_triple(ray["origin"]));
      directions.push_back(read_triple(ray["direction"]));
    }
  }

  Triple read_triple(json::value list) {
    Triple triple;
    auto slot = triple.begin();
    for (json::value item : list) most_places = std::max(most_places, (*slot++ = read_decimal(item)).places);
    return triple;
  }
};

// Calls on_hit(ray, triangle) for each face that a ray meets: by a scan for one ray, and by a tree for more.
template <class K, class ToNumber, class OnHit>
void cast(const Request& request, ToNumber number, OnHit on_hit) {
  auto point = [&](const Triple& xyz) { return typename K::Point_3(number(xyz[0]), number(xyz[1]), number(xyz[2])); };
  std::vector<typename K::Point_3> points;
  points.reserve(request.vertices.size());
  for (const Triple& vertex : request.vertices) points.push_back(point(vertex));
  std::vector<typename K::Ray_3> rays;
  for (size_t at = 0; at < request.origins.size(); ++at)
    rays.emplace_back(point(request.origins[at]), point(request.directions[at]) - CGAL::ORIGIN);

  std::vector<typename K::Triangle_3> triangles;
  triangles.reserve(rays.size() == 1 ? 0 : request.faces.size());
  for (const Face& face : request.faces) {
    const auto &a = points[face[0]], &b = points[face[1]], &c = points[face[2]];
    if (rays.size() == 1 && !CGAL::do_intersect(rays[0], a.bbox() + b.bbox() + c.bbox())) continue;
    if (!CGAL::collinear(a, b, c)) triangles.emplace_back(a, b, c);
  }
  if (rays.size() == 1) {
    for (const auto& triangle : triangles)
      if (CGAL::do_intersect(rays[0], triangle)) on_hit(rays[0], triangle);
    return;
  }
  using Iterator = decltype(triangles.cbegin());
  const Tree<K, Iterator> tree(triangles.cbegin(), triangles.cend());
  std::vector<Iterator> found;
  for (const auto& ray : rays) {
    found.clear();
    tree.all_intersected_primitives(ray, std::back_inserter(found));
    for (Iterator triangle : found) on_hit(ray, *triangle);
  }
}

static mpq_class reduced(const mpz_class& above, const mpz_class& below) {
  mpq_class ratio(above, below);
  ratio.canonicalize();
  return ratio;
}

// No ray of the workloads lies in the plane of a face that it meets, so neither program divides by zero.
static Hits cast_with_kernel(const Request& request) {
  Hits hits;
  mpz_class power;
  auto number = [&](Decimal decimal) {
    mpz_ui_pow_ui(power.get_mpz_t(), 10, decimal.places);
    return Lazy::FT(reduced(decimal.digits, power));
  };
  cast<Lazy>(request, number, [&](const Lazy::Ray_3& lazy_ray, const Lazy::Triangle_3& lazy_triangle) {
    const auto& ray = lazy_ray.exact();
    const auto& triangle = lazy_triangle.exact();
    const auto normal = CGAL::cross_product(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const mpq_class t = (normal * (triangle[0] - ray.source())) / (normal * ray.to_vector());
    const auto point = ray.source() + t * ray.to_vector();
    hits.push_back({point.x(), point.y(), point.z()});
  });
  return hits;
}

static Hits cast_tuned(const Request& request) {
  if (request.most_places > 15) throw std::range_error("too many places");
  std::array<double, 16> powers{1};
  for (size_t at = 1; at < powers.size(); ++at) powers[at] = 10 * powers[at - 1];
  auto number = [&](Decimal decimal) {
    const double scaled = double(decimal.digits) * powers[request.most_places - decimal.places];
    // Below this, differences are exact too.
    if (std::abs(scaled) >= 0x1p52) throw std::range_error("too many digits");
    return scaled;
  };
  Hits hits;
  mpz_class normal, height, slope;
  cast<Quick>(request, number, [&](const Quick::Ray_3& ray, const Quick::Triangle_3& triangle) {
    const auto u = triangle[1] - triangle[0], v = triangle[2] - triangle[0], direction = ray.to_vector();
    const auto origin = ray.source();
    height = slope = 0;
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3, k = (i + 2) % 3;
      normal = mpz_class(long(u[j])) * long(v[k]) - mpz_class(long(u[k])) * long(v[j]);
      height += normal * long(triangle[0][i] - origin[i]);
      slope += normal * long(direction[i]);
    }
    const mpz_class below = slope * long(powers[request.most_places]);
    auto coordinate = [&](int i) { return reduced(slope * long(origin[i]) + height * long(direction[i]), below); };
    hits.push_back({coordinate(0), coordinate(1), coordinate(2)});
  });
  return hits;
}

int main(int count, char** arguments) try {
  if (count != 3) {
    std::cerr << "usage: cgal_peer kernel|tuned REPEATS < request.json\n";
    return 2;
  }
  const auto cast_all = std::string_view(arguments[1]) == "tuned" ? cast_tuned : cast_with_kernel;
  const simdjson::padded_string text(std::string(std::istreambuf_iterator<char>(std::cin), {}));
  json::parser parser;
  double best = INFINITY;
  size_t hits = 0;
  for (int repeat = std::atoi(arguments[2]); repeat > 0; --repeat) {
    const std::clock_t start = std::clock();
    hits = cast_all(Request(parser.iterate(text))).size();
    best = std::min(best, 1e3 * double(std::clock() - start) / CLOCKS_PER_SEC);
  }
  std::cout << "{\"hits\":" << hits << ",\"ms\":" << best << "}\n";
} catch (const std::range_error&) {
  std::cout << "null\n";
}
