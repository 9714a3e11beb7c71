"""The subnet of a new cluster.

AmazonEMRServicePolicy_v2 lets EMR use only a subnet and security groups that have its tag, and create groups only in a
VPC that has it. EMR accepts a request without them, and fails minutes later with VALIDATION_ERROR.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from crawl_and_count import Console, UsageError

from ..options import DEFAULT_ROLE, EmrOptions
from .api import Aws, AwsError, calling

MANAGED_TAG = "for-use-with-amazon-emr-managed-policies"
_POLICY = "AmazonEMRServicePolicy_v2"
_TAGGING = f"aws ec2 create-tags --tags Key={MANAGED_TAG},Value=true --resources"


def usable_subnet(aws: Aws, options: EmrOptions, console: Console) -> str:
    """Give the one that was named, or else a tagged one. It is empty if EMR may choose."""
    try:
        with calling("check the subnet"):
            return _checked_subnet(aws, options)
    except AwsError as error:
        if error.code.startswith("InvalidSubnetID"):
            raise UsageError(f"--subnet: there is no {options.subnet} in {aws.region}.") from None
        if not error.code:  # AWS is out of reach
            raise
        if not options.subnet:
            raise UsageError(
                f"You may not look for a subnet ({error.code}). Name a tagged one with --subnet."
            ) from None
        console.say(f"Going on without checking the subnet ({error.code}).")
        return options.subnet


def _checked_subnet(aws: Aws, options: EmrOptions) -> str:
    named = aws.ec2.describe_subnets(SubnetIds=[options.subnet])["Subnets"] if options.subnet else []
    if not _needs_tags(aws, options.service_role):
        return options.subnet
    subnets = named or aws.ec2.describe_subnets(Filters=[{"Name": f"tag:{MANAGED_TAG}", "Values": ["true"]}])["Subnets"]
    if not subnets:
        raise UsageError(
            f"No subnet in {aws.region} is tagged for EMR, and {_POLICY} launches into no other. "
            f"Choose one from `aws ec2 describe-subnets`, and run: {_TAGGING} SUBNET_ID VPC_ID"
        )
    roomiest_first = sorted(subnets, key=lambda subnet: (-subnet["AvailableIpAddressCount"], subnet["SubnetId"]))
    if usable := next((subnet for subnet in roomiest_first if not _untagged(aws, subnet)), None):
        return usable["SubnetId"]
    lacking = " ".join(_untagged(aws, roomiest_first[0]))
    raise UsageError(f"{_POLICY} lets EMR use only what has its tag. First run: {_TAGGING} {lacking}")


def _needs_tags(aws: Aws, role: str) -> bool:
    with suppress(AwsError), calling("read the role"):
        policies = aws.iam.list_attached_role_policies(RoleName=role.rpartition("/")[2])["AttachedPolicies"]
        return role == DEFAULT_ROLE or any(policy["PolicyName"] == _POLICY for policy in policies)
    return True


def _untagged(aws: Aws, subnet: Mapping[str, Any]) -> list[str]:
    """EMR takes the groups of these names that an earlier cluster has left, and otherwise creates them."""
    (vpc,) = aws.ec2.describe_vpcs(VpcIds=[subnet["VpcId"]])["Vpcs"]
    groups = aws.ec2.describe_security_groups(
        Filters=[{"Name": "vpc-id", "Values": [vpc["VpcId"]]}, {"Name": "group-name", "Values": ["ElasticMapReduce-*"]}]
    )["SecurityGroups"]
    needed: dict[str, Mapping[str, Any]] = {subnet["SubnetId"]: subnet} | {each["GroupId"]: each for each in groups}
    if len(groups) < 2:
        needed[vpc["VpcId"]] = vpc
    return [name for name, each in needed.items() if {"Key": MANAGED_TAG, "Value": "true"} not in each.get("Tags", ())]
