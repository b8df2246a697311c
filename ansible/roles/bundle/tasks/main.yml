---
- name: Unpack the bundle
  ansible.builtin.include_tasks: unpack.yml
  vars:
    bundle_archive: "{{ preflight_plan.bundle.archive }}"
    bundle_into: /opt/hadoopbox-bundles/{{ preflight_plan.bundle.revision }}
    bundle_marker: "{{ bundle_into }}/complete"

- name: Make it the current one
  ansible.builtin.file:
    src: /opt/hadoopbox-bundles/{{ preflight_plan.bundle.revision }}/hadoopbox
    dest: /opt/hadoopbox
    state: link
    follow: false
    force: "{{ ansible_check_mode }}"

- name: Unpack the jobs and the page
  ansible.builtin.include_tasks: unpack.yml
  vars:
    bundle_archive: "{{ preflight_plan.app.archive }}"
    bundle_into: /var/lib/hadoopbox-app
    bundle_marker: "{{ bundle_into }}/{{ preflight_plan.app.revision }}/complete"
  when: inventory_hostname == groups.masters[0]
