//! The scales, the marks and the legend.

use super::canvas::{Canvas, Color, INK, PAPER, TEXT_HEIGHT, can_draw, text_width};
use super::faults::{CROSSING, Faults, OPEN};
use super::model::Model;
use super::view::{View, ViewName};
use crate::error::Result;
use crate::geometry::vector::AXIS_NAMES;
use crate::geometry::{Point, Unit};
use crate::number::Number;
use crate::runtime::context::Context;

const GRID: Color = [222, 226, 232];
const FRAME: Color = [130, 136, 146];
const MARK: Color = [200, 70, 0];
const LINE_HEIGHT: i64 = TEXT_HEIGHT + 4;
const MOST_LEGEND_ROWS: usize = 6;
const SWATCH: i64 = 18;

/// Below this width a picture or a tile has no room for words.
const LEAST_FOR_WORDS: usize = 200;

fn shortened(text: &str, most: usize) -> String {
    let mut characters = text.chars();
    let kept: String = characters.by_ref().take(most).collect();
    kept + if characters.next().is_some() { "..." } else { "" }
}

/// The names of the parts, in the rows that they fill.
fn legend(model: &Model, width: usize) -> Vec<Vec<(Color, String)>> {
    let mut rows: Vec<Vec<(Color, String)>> = Vec::new();
    let mut used = i64::MAX;
    for (index, part) in model.parts.iter().enumerate() {
        let name = match &part.name {
            Some(name) if can_draw(name) => shortened(name, 32),
            Some(name) => format!("part {index}: {}", shortened(name, 24)),
            None if model.parts.len() == 1 => break,
            None => format!("part {index}"),
        };
        let length = SWATCH + text_width(&name) + 14;
        if used > width as i64 - 8 - length {
            if rows.len() == MOST_LEGEND_ROWS {
                rows.push(vec![(PAPER, format!("and {} more parts", model.parts.len() - index))]);
                break;
            }
            rows.push(Vec::new());
            used = 0;
        }
        used += length;
        rows.last_mut().into_iter().for_each(|row| row.push((part.color, name.clone())));
    }
    rows
}

/// The legend, and one more row for the unit and the faults.
pub(super) fn header_height(model: &Model, width: usize) -> usize {
    if width < LEAST_FOR_WORDS { 0 } else { 4 + (legend(model, width).len() + 1) * LINE_HEIGHT as usize }
}

pub(super) fn header(canvas: &mut Canvas, model: &Model, faults: &Faults, unit: Option<Unit>) {
    if canvas.size[0] < LEAST_FOR_WORDS {
        return;
    }
    let notes = [
        Some((PAPER, unit.map_or("the mesh names no unit".into(), |unit| format!("unit: {}", unit.name())))),
        (faults.open_edge_count > 0).then(|| (OPEN, "open edge".into())),
        (faults.has_crossings == Some(true)).then(|| (CROSSING, "faces cross or touch".into())),
    ];
    let rows = legend(model, canvas.size[0]).into_iter().chain([notes.into_iter().flatten().collect()]);
    for (top, row) in (4..).step_by(LINE_HEIGHT as usize).zip(rows) {
        let mut left = 8;
        for (color, words) in row {
            if color != PAPER {
                canvas.rectangle([left, top + 1], [SWATCH - 4; 2], color);
                left += SWATCH;
            }
            canvas.text([left, top], &words, INK);
            left += text_width(&words) + 14;
        }
    }
}

/// A view's title; and its grid and scales if it is square on, or else its axes.
pub(super) fn scales(canvas: &mut Canvas, view: &View, model: &Model) {
    if view.tile.size[0] < LEAST_FOR_WORDS {
        return;
    }
    let [left, top] = view.plot.corner.map(|it| it as i64);
    let [width, height] = view.plot.size.map(|it| it as i64);
    let mut title = view.projection.name.name().to_owned();
    if view.projection.name != ViewName::Iso {
        let [across, up] =
            [0, 1].map(|side| (0..3).position(|axis| view.axes[side][axis] != 0.0).unwrap_or(0));
        title += &format!(": {} across, {} up", AXIS_NAMES[across], AXIS_NAMES[up]);
        for (at, label) in ticks(view, model, 0, across) {
            canvas.rectangle([at, top + height], [1, if label.is_some() { 7 } else { 3 }], INK);
            if let Some(label) = label {
                canvas.rectangle([at, top], [1, height], GRID);
                canvas.text([at - text_width(&label) / 2, top + height + 8], &label, INK);
            }
        }
        for (at, label) in ticks(view, model, 1, up) {
            let length = if label.is_some() { 7 } else { 3 };
            canvas.rectangle([left - length, at], [length, 1], INK);
            if let Some(label) = label {
                canvas.rectangle([left, at], [width, 1], GRID);
                canvas.text([left - 10 - text_width(&label), at - TEXT_HEIGHT / 2], &label, INK);
            }
        }
        canvas.rectangle([left - 1, top], [1, height], FRAME);
        canvas.rectangle([left - 1, top + height], [width + 1, 1], FRAME);
    } else {
        let hub = [left + 14, top + height - 24];
        for (axis, name) in AXIS_NAMES.into_iter().enumerate() {
            let at = |length: i64| {
                [0, 1].map(|side| hub[side] + (view.axes[side][axis] * length as f64).round() as i64)
            };
            (0..34).for_each(|length| canvas.rectangle(at(length), [1; 2], INK));
            canvas.text([at(44)[0] - 3, at(44)[1] - 9], &name.to_string(), INK);
        }
    }
    canvas.text([left, top - LINE_HEIGHT], &title, INK);
}

/// The pixel of each tick along one side of a plot, which shows that axis of the world. Every fourth or fifth has a label.
fn ticks(view: &View, model: &Model, side: usize, axis: usize) -> Vec<(i64, Option<String>)> {
    let per_unit = &[&view.projection.right, &view.projection.down][side][axis];
    let reach = Number::from(view.plot.size[side] as i64 / 2 + 1) / per_unit.abs();
    let finest = (Number::from(30) / per_unit.abs()).decimal_exponent().unwrap_or(0);
    let steps = (0..30).map(|at| Number::scaled([1, 2, 5][at as usize % 3], 10, finest + at / 3));
    let label = |value: &Number| shortened(&value.to_decimal(24), 24);
    let has_room = |step: &Number| {
        let sample = (&model.center[axis] / step).floor() * step;
        let longest = [-1, 0, 1]
            .map(|more| text_width(&label(&(&sample + step * Number::from(more)))))
            .into_iter()
            .max();
        let needed = if side == 0 { longest.unwrap_or(0) + 22 } else { 0 };
        step * per_unit.abs() >= Number::from(needed.max(36))
    };
    let Some(step) = steps.into_iter().find(has_room) else { return Vec::new() };
    let parts = if (&step / Number::scaled(2, 10, step.decimal_exponent().unwrap_or(0))) == Number::ONE {
        4
    } else {
        5
    };
    let first = ((&model.center[axis] - &reach) / &step).floor();
    let count = (&reach * Number::from(2) / &step).approximate() as i64 + 2;
    let tick = |at: i64| {
        let value = (&first + Number::from(at) / Number::from(parts)) * &step;
        let pixel = (&view.projection.origin[side] + per_unit * &value).approximate().round() as i64;
        let is_within = (0..view.plot.size[side] as i64).contains(&(pixel - view.plot.corner[side] as i64));
        is_within.then(|| (pixel, (at % parts == 0).then(|| label(&value))))
    };
    (0..count * parts).filter_map(tick).collect()
}

/// Each mark as a cross with its label, which is moved off the earlier ones if it can be.
pub(super) fn marks(
    canvas: &mut Canvas,
    view: &View,
    model: &Model,
    marks: &[(Point, String)],
    context: Context,
) -> Result<()> {
    let mut taken: Vec<[i64; 3]> = Vec::new();
    let [right, bottom] = [0, 1].map(|side| (view.plot.corner[side] + view.plot.size[side]) as i64);
    for (point, label) in marks {
        context.check()?;
        let Some([x, y]) = view.pixel(view.project(&model.locate(point))) else { continue };
        for (color, reach, half) in [(PAPER, 7, 2), (MARK, 6, 1)] {
            canvas.rectangle([x - reach, y - half], [2 * reach + 1, 2 * half + 1], color);
            canvas.rectangle([x - half, y - reach], [2 * half + 1, 2 * reach + 1], color);
        }
        let label = shortened(label, 40);
        let width = text_width(&label);
        let left = if x + 10 + width < right { x + 10 } else { x - 10 - width };
        let is_free = |top: &i64| {
            top + TEXT_HEIGHT <= bottom
                && taken
                    .iter()
                    .rev()
                    .take(64)
                    .all(|it| (it[2] - top).abs() >= TEXT_HEIGHT || it[1] < left || left + width < it[0])
        };
        let top = [-18, 2, -35, 19].map(|offset| y + offset).into_iter().find(is_free).unwrap_or(y - 18);
        if width > 0 {
            canvas.rectangle([left - 2, top], [width + 4, TEXT_HEIGHT], PAPER);
            canvas.text([left, top], &label, MARK);
            taken.push([left, left + width, top]);
        }
    }
    Ok(())
}
