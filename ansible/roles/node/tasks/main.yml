---
- name: Make the service accounts
  ansible.builtin.user:
    name: "{{ item }}"
    system: true
  loop: "{{ preflight_plan.accounts }}"

- name: Make the folders
  ansible.builtin.file:
    path: "{{ item.key }}"
    state: directory
    mode: "{{ item.value }}"
  loop: "{{ node_folders | dict2items }}"
  loop_control:
    label: "{{ item.key }}"
  vars:
    node_folders:
      /etc/hadoopbox: "0755"
      /etc/hadoopbox-secrets: "0755"
      /var/lib/hadoopbox: "0755"
      /var/lib/hadoopbox/tmp: "1777"

- name: Write the config
  ansible.builtin.copy:
    src: "{{ item }}"
    dest: /etc/hadoopbox/{{ item | basename }}
    mode: "0644"
  loop: "{{ query('fileglob', preflight_plan.hosts[inventory_hostname].folder ~ '/config/*') | sort }}"
  loop_control:
    label: "{{ item | basename }}"

- name: Write the secrets, each for its own service's account
  ansible.builtin.copy:
    src: "{{ preflight_plan.hosts[inventory_hostname].folder }}/secrets/{{ item.key }}"
    dest: /etc/hadoopbox-secrets/{{ item.key }}
    owner: "{{ item.value }}"
    mode: "0400"
  loop: "{{ preflight_plan.hosts[inventory_hostname].secrets | dict2items }}"
  diff: false
  no_log: true
