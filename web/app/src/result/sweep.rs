//! Runs the scenario for each value of one or two settings, and plots a metric.

use warpscope_charts::{Chart, SweepChart, TITLE_HEIGHT, slide, svg};
use warpscope_model::{Measured, Metric};
use warpscope_report::words::{amount, count};
use warpscope_state::{Action, Edit, Plan, Recipe, Run, Variable};
use yew::prelude::*;

use super::zoom;
use crate::page::Page;
use crate::ui::{self, Choice, Picker, SaveMenu, Table};

const ROLES: [&str; 2] = ["Vary", "A curve for each"];

pub fn view(page: &Page, run: &Run) -> Html {
    let (plan, variables) = (&page.sweep.plan, page.variables());
    let rows = (0..plan.vary.len().max(plan.vary.len().min(1) + 1)).map(|index| row(page, &variables, index));
    let refusal = page.sweep.refusal.as_ref().map(|refusal| ui::caution(&refusal.message));
    html! {
        <>
            if plan.vary.is_empty() {
                <p class="lead">{ "Run this kernel many times with one thing changed, and plot the result." }</p>
                <div class="recipes">{ for page.recipes().into_iter().map(|each| recipe(page, each)) }</div>
            }
            <div class="plan">
                { for rows }
                if !plan.vary.is_empty() { { metric_row(page, run) } }
            </div>
            <div role="status">{ refusal }</div>
            { page.sweep_chart().map(|chart| result(page, run, chart)) }
        </>
    }
}

fn recipe(page: &Page, Recipe { title, about, plan }: Recipe) -> Html {
    html!(<button onclick={page.on(Action::Sweep(plan))}><b>{ title }</b>{ " " }<span class="aside">{ about }</span></button>)
}

/// The plan with other text for one axis, or without that axis.
fn with_axis(plan: &Plan, index: usize, text: Option<String>) -> Action {
    let mut plan = plan.clone();
    plan.vary.splice(index..plan.vary.len().min(index + 1), text);
    Action::Sweep(plan)
}

fn row(page: &Page, variables: &[Variable], index: usize) -> Html {
    let (plan, role) = (&page.sweep.plan, ROLES.get(index).copied().unwrap_or("With"));
    let text = plan.vary.get(index).map_or("", String::as_str);
    let (setting, values) = text.split_once('=').unwrap_or((text, ""));
    let is_known = variables.iter().any(|each| each.axis.setting == setting);
    let other = (!setting.is_empty() && !is_known).then(|| Choice::new(setting, setting));
    let offered = variables.iter().map(|each| Choice::new(&each.axis.setting, each.axis.label()).within(each.group));
    let choices: Vec<_> = [Choice::new("", "Nothing")].into_iter().chain(other).chain(offered).collect();
    let (picked, typed) = (page.clone(), (plan.clone(), setting.to_owned()));
    let onpick = page.send.reform(move |setting: String| {
        let axis = picked.variables().into_iter().find(|each| each.axis.setting == setting);
        with_axis(&picked.sweep.plan, index, axis.map(|each| each.axis.to_string()))
    });
    let oninput =
        page.send.reform(move |values: String| with_axis(&typed.0, index, Some(format!("{}={values}", typed.1))));
    html! {
        <div role="group" aria-label={role}>
            <span>{ role }</span>
            <Picker label={role} value={setting.to_owned()} {choices} {onpick} />
            if !setting.is_empty() { { ui::text_field("Values", values, oninput) } }
        </div>
    }
}

fn metric_row(page: &Page, run: &Run) -> Html {
    let sections = run.report.sections.iter().map(|section| (section.title.as_str(), &section.metrics));
    let choices = sections.chain([("nvprof", &run.report.nvprof)]).flat_map(|(title, metrics)| {
        metrics.iter().map(move |Metric { name, label, .. }| Choice::new(name, label).within(title.to_owned()))
    });
    let (plan, value) = (page.sweep.plan.clone(), page.sweep_metric().map(|metric| metric.name.clone()));
    let onpick = page.send.reform(move |name| Action::Sweep(Plan { metric: Some(name), ..plan.clone() }));
    html! {
        <div>
            <span>{ "Plot" }</span>
            <Picker label="Plot" value={value.unwrap_or_default()} choices={choices.collect::<Vec<_>>()} {onpick} />
            { ui::link("Start again", page.on(Action::Sweep(Plan::default()))) }
        </div>
    }
}

fn result(page: &Page, run: &Run, chart: SweepChart) -> Html {
    let (sweep, theme) = (&page.sweep, page.theme());
    let (done, all) = (sweep.finished(), sweep.points.len());
    let failed = done - sweep.measured().count();
    let status = match (done < all && sweep.refusal.is_none(), failed) {
        (true, _) => format!("{done} of {all} points…"),
        (_, 0) => format!("{}. Click one to open it.", amount(done as f64, "point")),
        _ => format!("{failed} of {all} points do not run; the table says why."),
    };
    let dots = chart.places().into_iter().map(|(number, x, y)| {
        let help = format!("{}: {}\n{}", chart.y_title(), shown(&chart, number), name(page, number));
        let style = format!("left:{:.2}%;bottom:{:.2}%", 100.0 * x, 100.0 * y);
        html!(<span {style} data-help={help} onclick={page.on(Action::OpenPoint(number))} />)
    });
    let dots = html!(<div class="marks dots" style={format!("--top:{TITLE_HEIGHT}")}>{ for dots }</div>);
    let (drawn, saved) = (chart.clone(), chart.clone());
    let summary = format!("{}. The table below has its points.", chart.title());
    let drawing = html!(<ui::Drawing {summary} height=290 draw={move |size| svg(&drawn, size, theme)} />);
    let caption = chart.caption(&run.report.setup);
    let save = SaveMenu::new(page, "sweep").chart(move |_, _, theme| Some(slide(&saved, &caption, theme))).view();
    html! {
        <>
            <section class="card" data-points={done.to_string()} aria-busy={(done < all).to_string()}>
                { unequal_work(page, run) }
                { zoom::plot(drawing, dots) }
                { ui::legend(page, chart.legend()) }
                <div class="chart-foot">{ ui::aside(&status) }{ save }</div>
            </section>
            { ui::table_card(page, "Points", table(page, &chart).view("Points")) }
        </>
    }
}

fn unequal_work(page: &Page, run: &Run) -> Option<Html> {
    Measured::differ_in_work(page.sweep.measured()).then_some(())?;
    let setup = &run.report.setup;
    let threads =
        setup.grid.to_array().into_iter().zip(setup.block.to_array()).map(|(a, b)| a.saturating_mul(b).to_string());
    let keep = page.on(Action::Edit(Edit::Set("threads", threads.collect::<Vec<_>>().join(","))));
    let is_block = page.sweep.axes.iter().any(|axis| axis.setting == "block");
    let label = format!("Keep {} threads", count(setup.grid.count() as f64 * setup.block.count() as f64));
    Some(html! {
        <p class="caution">
            { "These points do different amounts of work, so a shorter one need not be faster. " }
            if is_block && !setup.grid_follows_block && setup.grid.count() > 1 && page.may_vary("grid") { { ui::link(&label, keep) } }
        </p>
    })
}

fn name(page: &Page, number: usize) -> String {
    let values = page.sweep.axes.iter().zip(&page.sweep.points[number].0.values);
    values.map(|(axis, value)| format!("{} {value}", axis.label())).collect::<Vec<_>>().join(", ")
}

fn shown(chart: &SweepChart, number: usize) -> String {
    let scale = chart.unit().0;
    let decimals = if chart.values.iter().flatten().all(|value| value % scale == 0.0) { 0 } else { 3 };
    chart.values[number].map(|value| format!("{:.*}", decimals, value / scale)).unwrap_or_default()
}

/// A row for each value along x, and a column for each curve.
fn table(page: &Page, chart: &SweepChart) -> Table {
    let curves = chart.curves();
    let titles = curves.iter().map(|name| if name.is_empty() { chart.y_title() } else { name.clone() });
    let mut table = Table::default().column(chart.axes[0].label(), "").numbers(titles);
    let cell = |number: usize| match page.sweep.points[number].1.as_deref() {
        Some(Ok(_)) => ui::link(&shown(chart, number), page.on(Action::OpenPoint(number))),
        Some(Err(cause)) => ui::term("Does not run", cause),
        None => "…".into(),
    };
    for (index, value) in chart.axes[0].values.iter().enumerate() {
        table.row([value.into()].into_iter().chain((index * curves.len()..).take(curves.len()).map(cell)).collect());
    }
    table
}
