---
# The command that plans the cluster, on the control machine.
preflight_command: "{{ hadoopbox_command | default([ansible_playbook_python, '-m', 'hadoopbox']) }}"
preflight_hosts: "{{ query('inventory_hostnames', 'masters:workers') }}"

preflight_limits:
  ram_mib: "{{ [hadoopbox_ram_mib | default(2**30) | int, preflight_found.host.ram_mib] | min }}"

preflight_access:
  host: "{{ ansible_host | default(inventory_hostname) }}"
  user: "{{ ansible_user | default('') }}"
  port: "{{ ansible_port | default('') }}"
  key: "{{ ansible_ssh_private_key_file | default(ansible_private_key_file | default('')) }}"
  options: "{{ ansible_ssh_common_args | default('') }}"

preflight_survey:
  inventory: "{{ ansible_inventory_sources[0] }}"
  masters: "{{ groups.masters | default([]) }}"
  workers: "{{ groups.workers | default([]) }}"
  firewall: "{{ hadoopbox_firewall | default(true) | bool }}"
  admin_networks: "{{ hadoopbox_admin_networks | default([]) }}"
  began: "{{ preflight_began }}"
  hosts: "{{ ansible_play_hosts | map('extract', hostvars, 'preflight_host') | list }}"
