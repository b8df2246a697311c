"""Stand-in VMs: containers with systemd and sshd, which the product reaches only over SSH."""

import ipaddress
import os
import socket
import subprocess
import uuid
from pathlib import Path

from tests.clusters import wait_for

IMAGE = "hadoopbox-standin-vm"


def docker(*words, stdin=None):
    done = subprocess.run(["docker", *words], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def answers(address, port):
    try:
        socket.create_connection((address, port), timeout=1).close()
    except OSError:
        return False
    return True


class Standins:
    def __init__(self, folder):
        self.folder, self.addresses = folder, {}
        self.network = f"hadoopbox-vms-{uuid.uuid4().hex[:6]}"
        self.inventory = folder / "hosts.ini"
        options = []
        if base := os.environ.get("HADOOPBOX_BASE_IMAGE"):
            options.append(f"--build-arg=BASE_IMAGE={base}")
        if network := os.environ.get("HADOOPBOX_BUILD_NETWORK"):
            options.append(f"--network={network}")
        docker(
            "build",
            "-t",
            IMAGE,
            *options,
            "-",
            stdin=Path(__file__).with_name("Dockerfile").read_text(),
        )
        subprocess.run(["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", folder / "key"], check=True)

        # Docker keeps an address across restarts only in a subnet that was asked for by name.
        docker("network", "create", self.network)
        subnet = docker(
            "network", "inspect", "-f", "{{(index .IPAM.Config 0).Subnet}}", self.network
        )
        docker("network", "rm", self.network)
        docker("network", "create", "--subnet", subnet, self.network)
        self.subnet = ipaddress.ip_network(subnet)

    def container(self, name):
        return f"{self.network}-{name}"

    def add(self, *names):
        for name in names:
            address = self.addresses[name] = str(self.subnet[10 + len(self.addresses)])
            docker(
                *("run", "-dt", "--name", self.container(name), "--hostname", name),
                *("--network", self.network, "--network-alias", name, "--ip", address),
                *("--dns-option", "timeout:1", "--dns-option", "attempts:1"),
                # NET_ADMIN is for the firewall, which acts on this container's own network alone.
                *("--cgroupns=private", "--cap-add", "SYS_ADMIN", "--cap-add", "NET_ADMIN"),
                *("--tmpfs", "/run", "--tmpfs", "/run/lock", "--tmpfs", "/sys/fs/cgroup"),
                *("-e", "container=docker", IMAGE),
            )
            key = (self.folder / "key.pub").read_text()
            self.run(name, f"mkdir ~admin/.ssh; echo '{key}' > ~admin/.ssh/authorized_keys")
            with (self.folder / "known_hosts").open("a") as known:
                print(address, self.run(name, "cat /etc/ssh/ssh_host_ed25519_key.pub"), file=known)
        self.wait_for_ssh(*names)

    def wait_for_ssh(self, *names):
        wait_for(lambda: all(answers(self.addresses[n], 22) for n in names), 60, "sshd answers")

    def run(self, name, script):
        """For the tests' own looks behind the scenes."""
        return docker("exec", self.container(name), "sh", "-c", script)

    def write_inventory(self, masters, workers):
        def lines(names):
            return "".join(f"{name} ansible_host={self.addresses[name]}\n" for name in names)

        self.inventory.write_text(
            f"[masters]\n{lines(masters)}[workers]\n{lines(workers)}[all:vars]\n"
            f"ansible_user=admin\nansible_ssh_private_key_file={self.folder}/key\n"
            f"ansible_ssh_common_args=-o UserKnownHostsFile={self.folder}/known_hosts\n"
            # Each container sees all of the machine's memory.
            "hadoopbox_ram_mib=7800\n"
        )

    def remove(self):
        for name in self.addresses:
            docker("rm", "-f", self.container(name))
        docker("network", "rm", self.network)
