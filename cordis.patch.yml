# One row loads the host half. DSH finds the browser half through `dsh.client` in package.json.
- insert:
    - id: task-control
      name: dsh-task-control
