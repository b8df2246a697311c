---
- name: Note the time, to judge the hosts' clocks by
  ansible.builtin.set_fact:
    preflight_began: "{{ now().timestamp() }}"

- name: Look at each host
  hadoopbox_facts:
    names: "{{ preflight_hosts }}"
  register: preflight_found

- name: Keep what was found
  ansible.builtin.set_fact:
    preflight_host:
      name: "{{ inventory_hostname }}"
      facts: "{{ preflight_found.host | combine(preflight_limits) }}"
      access: "{{ preflight_access }}"

- name: Check the hosts and the config, and export the bundle if it is new
  ansible.builtin.command:
    argv: "{{ preflight_command + ['vm', 'prepare'] + ['--dry-run'] * ansible_check_mode }}"
    stdin: "{{ preflight_survey | to_json }}"
    # A relative home, spec or key file is relative to where the playbook was started.
    chdir: "{{ lookup('env', 'PWD') }}"
  delegate_to: localhost
  vars:
    ansible_become: false
  run_once: true  # noqa: run-once[task]
  check_mode: false
  changed_when: false
  failed_when: false
  register: preflight_prepared

- name: Stop if anything is wrong
  ansible.builtin.fail:
    msg: "{{ preflight_prepared.stderr }}"
  run_once: true  # noqa: run-once[task]
  when: preflight_prepared.rc != 0

- name: Show the checker's warnings
  ansible.builtin.debug:
    msg: "{{ preflight_prepared.stderr }}"
  run_once: true  # noqa: run-once[task]
  when: preflight_prepared.stderr | length > 0

- name: Keep the plan for the other roles
  ansible.builtin.set_fact:
    preflight_plan: "{{ preflight_prepared.stdout | from_json }}"

- name: Leave a decommissioned host alone
  ansible.builtin.meta: end_host
  when: inventory_hostname not in preflight_plan.hosts
