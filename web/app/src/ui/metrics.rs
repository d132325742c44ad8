use warpscope_model::Metric;
use warpscope_report::words::{figure, grouped, percent};
use yew::prelude::*;

use super::{table_head, term};
use crate::page::Page;

pub fn metric_term(label: &str, metric: &Metric) -> Html {
    term(label, &format!("{}\n`{}`", metric.help, metric.name))
}

/// With the change from the baseline, if one is pinned.
pub fn metric_table<'a>(page: &Page, metrics: impl IntoIterator<Item = &'a Metric>) -> Html {
    let baseline = page.compared();
    let row = |metric: &Metric| {
        let before = baseline.map(|baseline| baseline.report.metric(&metric.name));
        html! {
            <tr>
                <th scope="row">{ metric_term(&metric.label, metric) }</th>
                <td class="number value">{ grouped(&metric.shown) }</td>
                <td class="unit">{ &metric.shown_unit }</td>
                if let Some(before) = before {
                    <td class="number change">{ before.map(|before| change(before, metric)) }</td>
                }
            </tr>
        }
    };
    let head = match baseline {
        Some(_) => table_head(["Metric", "Value", "Unit", "Change from the baseline"].map(Html::from).to_vec(), 4),
        None => table_head(["Metric", "Value", "Unit"].map(Html::from).to_vec(), 3),
    };
    html!(<table class="metrics">{ head }<tbody>{ for metrics.into_iter().map(row) }</tbody></table>)
}

fn change(before: &Metric, after: &Metric) -> Html {
    let text = match after.value / before.value {
        _ if (&before.shown, &before.shown_unit) == (&after.shown, &after.shown_unit) => "=".to_owned(),
        _ if after.shown_unit == "%" => {
            let points = after.value - before.value;
            format!("{}{} pt", if points < 0.0 { '−' } else { '+' }, figure(points.abs()))
        }
        ratio if !ratio.is_finite() => "from 0".to_owned(),
        ratio @ 2.0.. => format!("×{}", figure(ratio)),
        ratio @ 1.0.. => format!("+{}", percent(ratio - 1.0)),
        ratio => format!("−{}", percent(1.0 - ratio)),
    };
    term(&text, &format!("Baseline: {} {}", grouped(&before.shown), before.shown_unit))
}
