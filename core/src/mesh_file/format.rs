//! The kinds of mesh file, and their names.

use std::str::FromStr;

use crate::error::{Error, Result, excerpt};

/// A kind of mesh file. It parses from its usual extension, in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshFormat {
    /// Wavefront OBJ.
    Obj,
    /// STL, text or binary.
    Stl,
    /// Geomview OFF, text or binary.
    Off,
    /// Stanford PLY, text or binary in either byte order.
    Ply,
    /// Gmsh 2.2 or 4.1, text or binary: tetrahedra.
    Msh,
    /// Legacy VTK, text or binary: an unstructured grid of tetrahedra, or polygonal data.
    Vtk,
    /// Medit's text format, whose extension is `mesh`: tetrahedra.
    Medit,
    /// A 3MF package. It needs the feature `3mf`.
    #[cfg(feature = "3mf")]
    ThreeMf,
    /// glTF 2, as JSON or as GLB. It needs the feature `gltf`.
    #[cfg(feature = "gltf")]
    Gltf,
    /// An XML VTK unstructured grid: tetrahedra. It needs the feature `vtu`.
    #[cfg(feature = "vtu")]
    Vtu,
    /// XML VTK polygonal data. It needs the feature `vtu`.
    #[cfg(feature = "vtu")]
    Vtp,
    /// STEP solids, which are meshed to a [tolerance](crate::Mesh::tolerance) of 0.01 mm. It needs the feature `step`.
    #[cfg(feature = "step")]
    Step,
    /// A robot, with its joints at rest. It needs the feature `robots`.
    #[cfg(feature = "robots")]
    Urdf,
    /// COLLADA. It needs the feature `robots`.
    #[cfg(feature = "robots")]
    Dae,
}

const EXTENSIONS: &[(&str, MeshFormat)] = &[
    ("obj", MeshFormat::Obj),
    ("stl", MeshFormat::Stl),
    ("off", MeshFormat::Off),
    ("ply", MeshFormat::Ply),
    #[cfg(feature = "3mf")]
    ("3mf", MeshFormat::ThreeMf),
    #[cfg(feature = "gltf")]
    ("glb", MeshFormat::Gltf),
    #[cfg(feature = "gltf")]
    ("gltf", MeshFormat::Gltf),
    #[cfg(feature = "step")]
    ("step", MeshFormat::Step),
    #[cfg(feature = "step")]
    ("stp", MeshFormat::Step),
    #[cfg(feature = "robots")]
    ("urdf", MeshFormat::Urdf),
    #[cfg(feature = "robots")]
    ("dae", MeshFormat::Dae),
    ("msh", MeshFormat::Msh),
    ("vtk", MeshFormat::Vtk),
    #[cfg(feature = "vtu")]
    ("vtu", MeshFormat::Vtu),
    #[cfg(feature = "vtu")]
    ("vtp", MeshFormat::Vtp),
    ("mesh", MeshFormat::Medit),
];

impl MeshFormat {
    /// Whether its curved shapes are meshed as it is read.
    #[cfg(feature = "service")]
    pub(crate) fn has_curves(self) -> bool {
        matches!(self, Self::Step | Self::Urdf)
    }

    /// The extensions of the formats that hold a surface, and of those that hold tetrahedra.
    #[cfg(feature = "service")]
    pub(crate) fn extensions_by_contents() -> [Vec<&'static str>; 2] {
        let holds_tetrahedra = |format| match format {
            Self::Msh | Self::Vtk | Self::Medit => true,
            #[cfg(feature = "vtu")]
            Self::Vtu => true,
            _ => false,
        };
        [false, true].map(|wanted| {
            EXTENSIONS.iter().filter(|it| holds_tetrahedra(it.1) == wanted).map(|it| it.0).collect()
        })
    }
}

impl FromStr for MeshFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, format)| format).ok_or_else(|| {
            let known: Vec<&str> = EXTENSIONS.iter().map(|&(known, _)| known).collect();
            let advice = match &*name.to_ascii_lowercase() {
                "iges" | "igs" => "export it as STEP from a CAD program such as FreeCAD, or ",
                "xacro" => "expand it with: xacro robot.urdf.xacro -o robot.urdf, or ",
                _ => "",
            };
            let name = excerpt(name);
            Error::invalid(
                "",
                format_args!("\"{name}\" is no mesh format; {advice}use one of {}", known.join(", ")),
            )
        })
    }
}
