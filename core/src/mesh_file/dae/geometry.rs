//! The faces of one COLLADA geometry.

use crate::error::{Error, Result};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::mesh_file::Reading;
use crate::mesh_file::element::Element;
use crate::mesh_file::polygons::{Polygons, in_strip};
use crate::mesh_file::text::{integer, spelt_coordinate};

/// Also gives the refusal for a polygon that cannot be split.
pub(super) fn faces(geometry: &Element, reading: &Reading) -> Result<(IndexedMesh, Option<Error>)> {
    let no_mesh =
        || geometry.refuse("this geometry is a curve or a surface, and no mesh; export it as triangles");
    let mesh = geometry.first("mesh").ok_or_else(no_mesh)?;
    let mut polygons = Polygons::default();
    for list in &mesh.children {
        if matches!(list.tag.name(), b"triangles" | b"polylist" | b"polygons" | b"tristrips" | b"trifans") {
            add_faces(list, &mut polygons, reading)?;
        }
    }
    if polygons.triangle_count() > 0 {
        add_points(mesh, &mut polygons, reading)?;
    }
    polygons.into_indexed(reading)
}

fn input<'a>(parent: &'a Element<'a>, semantic: &str) -> Result<&'a Element<'a>> {
    let found = parent
        .children
        .iter()
        .find(|it| it.is("input") && it.tag.get("semantic").as_deref() == Some(semantic));
    found.ok_or_else(|| {
        parent.refuse(format_args!("there is no {semantic} input here; export the file again"))
    })
}

fn count_or(element: &Element, name: &str, usual: usize) -> Result<usize> {
    element.tag.get(name).map_or(Ok(usual), |_| Ok(element.tag.count(name)? as usize))
}

fn add_points(mesh: &Element, polygons: &mut Polygons, reading: &Reading) -> Result<()> {
    let positions = input(mesh.required("vertices")?, "POSITION")?;
    let url = positions.tag.required("source")?;
    let source =
        mesh.all("source").find(|it| it.tag.get("id").as_deref() == Some(url.trim_start_matches('#')));
    let source =
        source.ok_or_else(|| positions.refuse("the positions' source is missing; export the file again"))?;
    let array = source.required("float_array")?;
    let accessor = source.required("technique_common")?.required("accessor")?;
    let stride = count_or(accessor, "stride", 1)?;
    if stride < 3 {
        return Err(accessor.refuse("a position has fewer than 3 numbers; export a 3D mesh"));
    }
    let mut words = array.words().skip(count_or(accessor, "offset", 0)?);
    for point in 0..accessor.tag.count("count")? as usize {
        reading.context.check_turn(point).and(polygons.points.check_memory(reading.context))?;
        let mut next = || {
            let word = words.next().ok_or_else(|| array.tag.position.ends_early("its last position"))?;
            spelt_coordinate(&String::from_utf8_lossy(word), array.tag.position)
        };
        polygons.points.push([next()?, next()?, next()?]);
        words.by_ref().take(stride - 3).for_each(drop);
    }
    Ok(())
}

fn indices(element: &Element) -> Result<Vec<i64>> {
    let index = |word| integer(word).filter(|&it| it >= 0);
    let all: Option<_> = element.words().map(index).collect();
    all.ok_or_else(|| element.refuse("an index is no whole number from 0; export the file again"))
}

fn add_faces(list: &Element, polygons: &mut Polygons, reading: &Reading) -> Result<()> {
    if let Some(holed) = list.first("ph") {
        return Err(holed.refuse("a polygon with holes cannot be read; export the mesh as triangles"));
    }
    let offsets: Vec<usize> = list.all("input").map(|it| count_or(it, "offset", 0)).collect::<Result<_>>()?;
    let stride = offsets.into_iter().max().unwrap_or(0) + 1;
    let uneven = || list.refuse("the indices do not fit the faces that are counted; export the file again");
    let mut count = 0;
    for run in list.all("p") {
        reading.context.check()?;
        let all = indices(run)?;
        let corners: Vec<i64> = all
            .iter()
            .copied()
            .skip(count_or(input(list, "VERTEX")?, "offset", 0)?)
            .step_by(stride)
            .collect();
        let position = run.tag.position;
        let sizes = match list.tag.name() {
            _ if all.len() % stride != 0 => return Err(uneven()),
            b"triangles" => vec![3; corners.len() / 3],
            b"polylist" => indices(list.required("vcount")?)?,
            b"polygons" => vec![corners.len() as i64],
            kind => {
                let triangle = |last| {
                    if kind == b"trifans" {
                        [corners[0], corners[last - 1], corners[last]]
                    } else {
                        in_strip(&corners, last)
                    }
                };
                (2..corners.len()).try_for_each(|last| polygons.triangle(triangle(last), position))?;
                count += 1;
                continue;
            }
        };
        let mut rest = &corners[..];
        for &size in &sizes {
            let own = rest.split_off(..size as usize).ok_or_else(uneven)?;
            own.iter().try_for_each(|&corner| polygons.corner(corner, position))?;
            if size > 0 {
                polygons.end_face_or_line(position)?;
            }
        }
        count += sizes.len();
        if !rest.is_empty() {
            return Err(uneven());
        }
    }
    if count < count_or(list, "count", 0)? && list.first("p").is_some() { Err(uneven()) } else { Ok(()) }
}
