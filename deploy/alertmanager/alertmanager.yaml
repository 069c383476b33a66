# A route for kubegap's alerts, to merge into your own configuration. Slack stands in for any receiver: for a pager or
# mail, use the templates kubegap.title and kubegap.text.
global:
  slack_api_url_file: /etc/alertmanager/slack-url
templates: [kubegap.tmpl]

route:
  receiver: nobody
  routes:
    - matchers: ['alertname=~"Kubegap.+"']
      receiver: kubegap-tickets
      # Alerts have external labels by the time they arrive, so `cluster` works here even where no rule sees it.
      group_by: [cluster, namespace, alertname]
      group_wait: 30s
      repeat_interval: 1d
      routes:
        - {matchers: ['severity="info"'], receiver: nobody}
        - {matchers: ['severity="critical"'], receiver: kubegap-pages, repeat_interval: 4h}

receivers:
  - name: nobody
  - name: kubegap-tickets
    slack_configs:
      - &slack
        channel: "#tickets"
        send_resolved: true
        title: '{{ template "kubegap.slack.title" . }}'
        text: '{{ template "kubegap.slack.text" . }}'
  - name: kubegap-pages
    slack_configs:
      - {<<: *slack, channel: "#pages"}
