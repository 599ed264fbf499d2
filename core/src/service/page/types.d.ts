// The arguments and results of the tools, as far as the page reads them.
import type { Literal } from "page/json.js";

/** A number of an argument, as it was typed. */
export type Typed = string | Literal;
/** A number of a result. */
export type Numeral = string;
export type Point = readonly (Typed | number)[];
export interface Bounds {
  min: Numeral[];
  max: Numeral[];
}
interface Listed<T> {
  count: number;
  listed: T[];
}
interface Indices {
  count: number;
  indices: number[];
}
export interface Interval {
  start: Numeral;
  end: Numeral;
}

export interface MeshArgument {
  [key: string]: unknown;
  path?: string;
  format?: string;
  base64?: string;
  unit?: string;
  parts?: MeshArgument[];
  joints?: Record<string, Typed>;
}

export interface RayArgument {
  origin?: Point;
  direction?: Point;
  target?: Point;
  t_min?: Typed;
  t_max?: Typed;
}

/** What a user has typed. Only arguments that a tool has taken are known to have these types. */
export interface Given extends RayArgument {
  [key: string]: unknown;
  mesh?: MeshArgument;
  meshes?: MeshArgument[];
  assembly?: MeshArgument;
  rays?: RayArgument[];
  points?: Point[] | boolean;
  vertices?: Point[];
  slide?: Point;
  turn?: { point: Point; axis: Point; degrees: Typed };
  plane?: { point: Point; normal: Point };
}

export interface Repairs {
  weld_tolerance: Numeral | null;
  removed_faces: number;
  flipped_faces: number;
  filled_holes: number;
  filled_area: Numeral;
}

/** What any result may have. */
export interface Result {
  summary?: string;
  warnings?: { code: string; message: string }[];
  repairs?: Repairs;
  skipped_cells?: number;
  unit?: string | null;
  tolerance?: Numeral;
  base64?: string;
  png_base64?: string;
  sound?: boolean;
}

export interface Passage {
  interval: Interval;
  entry_point: Point;
  exit_point: Point;
  single_point: boolean;
}

export interface Cast {
  hit: boolean;
  hits: { t: Numeral; point: Point; faces: number[]; distance?: Numeral; overlap_end: { t: Numeral } | null }[];
  inside?: (Interval & { length?: Numeral })[];
}

export interface Pair {
  meshes: number[];
  names: (string | null)[];
  relation: "apart" | "touching" | "overlapping";
  squared_distance?: Numeral;
  distance?: Numeral;
  points?: Point[];
  overlap_volume?: Numeral | null;
  overlap_bounds?: Bounds | null;
  depth?: Numeral | null;
  deepest_point?: Point | null;
}

export interface Loop {
  hole: boolean;
  area: Numeral;
  bounds: Bounds;
  center: Point;
  inner_diameter: Numeral;
  inner_center: Point;
  outer_diameter: Numeral;
  points?: Point[];
}

export interface Hole {
  diameter: Numeral;
  clear_diameter: Numeral;
  depth: Numeral;
  through: boolean;
  axis: Numeral[];
  ends: Point[];
  steps: { diameter: Numeral; ends: Point[] }[];
}

export interface Joint {
  name: string;
  is_turn: boolean;
  limits: number[] | null;
  value: number;
}

type Location = "inside" | "boundary" | "outside";
type Summed = { summary: string };
type Massed = { volume: Numeral; mass: Numeral; center_of_mass: Point | null };

export interface Results {
  intersect_ray_box: Passage & { hit: boolean };
  cast_rays_at_boxes: { results: { hit: boolean; hits: Passage[] }[] };
  intersect_ray_mesh: {
    hit_count: number;
    hits: { face_index: number; t: Numeral; point: Point }[];
    nearest_hit: { t: Numeral } | null;
    coplanar_faces: number[];
  };
  cast_rays_at_mesh: { results: Cast[] };
  locate_points: { locations: Location[] };
  inspect_mesh: Summed & {
    holes: Listed<{ bounds: Bounds }>;
    self_intersections: Listed<{ faces: number[]; point: Point }>;
    duplicate_faces: Indices;
    degenerate_faces: Indices;
    non_manifold_vertices: Listed<{ point: Point }>;
    inside_out_count: number | null;
  };
  closest_points: {
    results: { point: Point; distance: Numeral; squared_distance: Numeral; face_index: number; location?: Location }[];
  };
  measure_clearance: { pairs: Pair[] };
  find_thin_walls: Summed & {
    below: string;
    thin: boolean;
    thinnest_wall: string | null;
    places: Listed<{ kind: string; thickness: Numeral; area: Numeral; points: Point[]; bounds: Bounds }>;
  };
  find_holes: Summed & { holes: Listed<Hole> };
  find_overhangs: Summed & {
    up: Numeral[];
    places: Listed<{ area: Numeral; steepest_degrees: Numeral; bounds: Bounds }>;
  };
  section_mesh: Summed & { loops: Listed<Loop> };
  check_motion: Summed & {
    first_contact: { at: Numeral; point: Point; value?: Numeral; names?: string[] } | null;
    closest: { at: Numeral; distance: Numeral; points: Point[]; value?: Numeral; names?: string[] } | null;
  };
  compare_meshes: Summed & {
    changes: Listed<{ kind: "added" | "removed"; volume: Numeral; bounds: Bounds }> | null;
    deviation: { distance: Numeral; point: Point } | null;
    transform?: Numeral[][];
  };
  draw_mesh: Summed;
  export_mesh: Summed;
  measure_tetrahedron: { degenerate: boolean; volume: Numeral; orientation: string; vertex_mean: Point };
  measure_tetrahedra: Massed & {
    negative_tetrahedra: Indices;
    degenerate_tetrahedra: Indices;
    poor_tetrahedra?: Indices;
    flattest: { index: number; quality: Numeral } | null;
    worst?: { index: number; id: number | string | null; centroid: Point }[];
  };
  measure_solid: Massed & { area?: Numeral; shell_count: number; mass_unit?: string };
  locate_in_tetrahedra: {
    results: ({ index: number; id: number | string | null; distance?: Numeral; value?: Numeral | Numeral[] } | null)[];
  };
}

/** The reply of the drawing route. */
export interface Drawn {
  bounds: Numeral[][] | null;
  unit: string | null;
  count: number;
  part_names: (string | null)[];
  is_y_up: boolean;
  joints: Joint[];
  element_ids: [number, string][];
  triangle_count: number;
  triangles: string;
}
