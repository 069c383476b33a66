// A dashboard's variables, as an address sets them, and their interpolation into queries and links.

import { getFieldDisplayValuesProxy } from '#grafana';

const REFERENCE = /\$(\w+)|\$\{(\w+)(?:\.([^:}]+))?(?::(\w+))?\}/g;
const ALL = ['All', '$__all'];

export class Variables {
  constructor(dashboard, parameters, range) {
    const start = (variable) => variable.current?.value ?? variable.query;
    const withValue = (variable) => ({ ...variable, value: parameters.get(`var-${variable.name}`) ?? start(variable) });
    this.list = dashboard.templating.list.map(withValue);
    this.builtIn = {
      __range: `${range.to.unix() - range.from.unix()}s`,
      __rate_interval: '8m',
      __url_time_range: `from=${range.from.valueOf()}&to=${range.to.valueOf()}`,
    };
    const unknown = [...parameters.keys()].find((key) => key.startsWith('var-') && !this.find(key.slice(4)));
    if (unknown) throw new Error(`${dashboard.uid} has no variable for ${unknown}`);
  }

  find(name) {
    return this.list.find((variable) => variable.name === name);
  }

  isAll(variable) {
    return Boolean(variable.includeAll) && ALL.includes(variable.value);
  }

  interpolate = (text, scoped = {}) =>
    text.replace(REFERENCE, (whole, bare, braced, path, format) => {
      const name = bare ?? braced;
      if (name === '__data') return cell(scoped.__dataContext.value, path, format);
      if (name in this.builtIn) return this.builtIn[name];
      const variable = this.find(name);
      // Such as the `$1` of a regular expression.
      if (!variable && /^\d+$/.test(name)) return whole;
      if (!variable) throw new Error(`no variable ${name} in ${text}`);
      if (format === 'queryparam') return `var-${name}=${encodeURIComponent(variable.value)}`;
      if (this.isAll(variable)) return variable.allValue;
      return variable.multi ? variable.value.replace(/[$^*{}[\]+?.()|]/g, '\\\\$&') : variable.value;
    });
}

/** A link gets the text that the cell shows, and nothing for a column that is not there. */
function cell({ frame, rowIndex }, path, format) {
  const text = getFieldDisplayValuesProxy({ frame, rowIndex })[path.replace('fields.', '')]?.toString() ?? '';
  return format === 'percentencode' ? encodeURIComponent(text) : text;
}
