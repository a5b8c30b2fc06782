"""Renders the compose files and the Kubernetes manifests, and checks that their parts agree. Nothing is deployed."""

import os
import re
import subprocess
import unittest
from pathlib import Path
from typing import Any

import yaml


def rendered(*command: str) -> list[Any]:
    return list(yaml.safe_load_all(subprocess.check_output(command, cwd="docker", text=True)))


def found_in(path: str, pattern: str) -> list[str]:
    return re.findall(pattern, Path("docker", path).read_text(), re.MULTILINE)


class Compose(unittest.TestCase):
    def test_nginx_knows_each_replica(self) -> None:
        services = rendered("docker-compose", "config")[0]["services"]
        proxy = services.pop("proxy")
        (port,) = found_in("Dockerfile", r"^EXPOSE (\d+)")
        replicas = [f"{name}:{port} max_fails=0" for name in services]
        self.assertEqual(found_in("nginx/replicas.conf", r"^server (.*);"), replicas)
        self.assertEqual(list(proxy["depends_on"]), list(services))
        for replica in services.values():
            self.assertTrue(Path(replica["build"]["context"], replica["build"]["dockerfile"]).is_file())
            self.assertTrue(replica["read_only"])
            self.assertNotIn("ports", replica)

    def test_only_tls_is_open_to_the_network(self) -> None:
        (project,) = rendered("docker-compose", "-f", "compose.yaml", "-f", "compose.tls.yaml", "config")
        proxy = project["services"]["proxy"]
        (plain,), (secure,) = (found_in(f"nginx/{name}.conf", r"^ *listen (\d+)") for name in ("nginx", "tls"))
        hosts = {str(port["target"]): port.get("host_ip") for port in proxy["ports"]}
        self.assertEqual(hosts, {plain: "127.0.0.1", secure: None})
        self.assertCountEqual(project["secrets"], found_in("nginx/tls.conf", r"/run/secrets/(.*);"))
        for volume in proxy["volumes"]:
            self.assertTrue(Path(volume["source"]).exists(), volume)


class Kubernetes(unittest.TestCase):
    def setUp(self) -> None:
        self.specs = {item["kind"]: item["spec"] for item in rendered("kustomize", "build", "kubernetes")}
        self.pod = self.specs["Deployment"]["template"]
        (self.container,) = self.pod["spec"]["containers"]

    def test_everything_selects_the_pod(self) -> None:
        labels = self.pod["metadata"]["labels"]
        self.assertEqual(self.specs["Service"]["selector"], labels)
        self.assertEqual(self.specs["Deployment"]["selector"]["matchLabels"], labels)
        self.assertEqual(self.specs["PodDisruptionBudget"]["selector"]["matchLabels"], labels)

    def test_the_pod_matches_the_image(self) -> None:
        (port,) = self.container["ports"]
        self.assertEqual(self.container["image"], f"bernoulli:{os.environ['VERSION']}")
        self.assertEqual([str(port["containerPort"])], found_in("Dockerfile", r"^EXPOSE (\d+)"))
        self.assertEqual(
            [str(self.pod["spec"]["securityContext"]["runAsUser"])], found_in("Dockerfile", r"^USER (\d+)")
        )
        self.assertEqual(self.specs["Service"]["ports"][0]["targetPort"], port["name"])
        for probe in "readinessProbe", "livenessProbe":
            self.assertEqual(self.container[probe]["httpGet"], {"path": "/healthz", "port": port["name"]})

    def test_a_pod_has_time_to_drain(self) -> None:
        settings = {item["name"]: float(item["value"]) for item in self.container["env"]}
        drain, shutdown = settings["BERNOULLI_DRAIN_DELAY"], settings["BERNOULLI_SHUTDOWN_TIMEOUT"]
        readiness = self.container["readinessProbe"]
        self.assertLess(readiness["periodSeconds"] * readiness["failureThreshold"], drain)
        self.assertLess(drain + shutdown, self.pod["spec"]["terminationGracePeriodSeconds"])


if __name__ == "__main__":
    unittest.main()
