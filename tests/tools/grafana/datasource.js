// What Grafana's Prometheus data source does with a query: it asks, and makes data frames of the answer.

export const STEP_SECONDS = 120;

export class DataSource {
  constructor(url, range) {
    this.url = url;
    this.range = range;
  }

  async ask(path, parameters) {
    const response = await fetch(`${this.url}/api/v1/${path}`, { method: 'POST', body: new URLSearchParams(parameters) });
    const answer = await response.json();
    if (answer.status !== 'success') throw new Error(`${answer.error}\n${JSON.stringify(parameters)}`);
    return answer.data;
  }

  get span() {
    return { start: this.range.from.unix(), end: this.range.to.unix() };
  }

  /** The options of a variable whose query is `label_values(SERIES, LABEL)`. */
  async labelValues(query) {
    const [, selector, label] = query.match(/^label_values\((.+), (\w+)\)$/);
    const series = await this.ask('series', { 'match[]': selector, ...this.span });
    return [...new Set(series.map((labels) => labels[label]).filter(Boolean))].sort();
  }

  async series({ expr: query, instant }) {
    const answer = instant
      ? this.ask('query', { query, time: this.span.end })
      : this.ask('query_range', { query, ...this.span, step: STEP_SECONDS });
    return (await answer).result;
  }

  async frames(targets) {
    const answers = await Promise.all(targets.map((target) => this.series(target)));
    if (targets[0]?.format !== 'table') return answers.flatMap((all, i) => all.map((one) => lineFrame(one, targets[i])));
    if (answers.length === 1) return answers[0].length ? [tableFrame(answers[0], 'A', 'Value')] : [];
    return answers.map((all, i) => tableFrame(all, targets[i].refId, `Value #${targets[i].refId}`));
  }
}

const field = (name, type, values, config = {}) => ({ name, type, values, config });

/** A label that only some series have is "" in the others. One that none has gets no column. */
function tableFrame(series, refId, valueName) {
  const labels = [...new Set(series.flatMap(({ metric }) => Object.keys(metric).sort()))];
  const fields = [
    field('Time', 'time', series.map(({ value }) => value[0] * 1000)),
    ...labels.map((label) => field(label, 'string', series.map(({ metric }) => metric[label] ?? ''))),
    field(valueName, 'number', series.map(({ value }) => Number(value[1]))),
  ];
  return { refId, fields, length: series.length };
}

function lineFrame({ metric, value, values = [value] }, { refId, legendFormat }) {
  const displayNameFromDS = legendFormat.replace(/\{\{(\w+)\}\}/g, (_, label) => metric[label] ?? '');
  const fields = [
    field('Time', 'time', values.map(([time]) => time * 1000), { interval: STEP_SECONDS * 1000 }),
    field('Value', 'number', values.map(([, number]) => Number(number)), { displayNameFromDS }),
  ];
  return { refId, fields, length: values.length };
}
