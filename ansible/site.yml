---
- name: Provision a hadoopbox cluster
  hosts: masters:workers
  become: true
  gather_facts: false
  # A cluster with a host missing is not the cluster that was planned.
  any_errors_fatal: true
  vars:
    ansible_pipelining: true
  roles:
    - preflight
    - bundle
    - node
    - services
    - ready
